// `tt.fuse` on a GPU. As on the CPU, elementwise kernels wait until their memory is asked for; here
// they then become one program, which is compiled once for each distinct chain.
#pragma once

#include "kernels/cuda/map.h"

namespace tt::cuda {

// Joins `run_deferred_kernels`; call it once.
void connect_fusing();

// Launches a map that has one result, now or later.
void run_or_defer(const Map& map, const MapRecipe& recipe);

}  // namespace tt::cuda
