// Pointwise kernels on a GPU as nodes of the recorder. A chain of them becomes one program, which
// is compiled once for each distinct chain.
#pragma once

#include "kernels/cuda/map.h"

namespace tt::cuda {

// Launches a map that has one result, now or later.
void run_or_defer(const Map& map, const MapRecipe& recipe);

}  // namespace tt::cuda
