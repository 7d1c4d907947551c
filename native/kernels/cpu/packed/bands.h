// Runs consecutive layers depth-first: a band of lines goes through all of them before the next
// band starts. The images between the layers then never leave the second-level cache.
#pragma once

#include <functional>
#include <span>

#include "kernels/cpu/packed/images.h"

namespace tt::cpu {

// Computes a layer's lines from `begin` up to `end`, counted through all the images. The pointers
// are to where line 0 would be, though only the lines that it needs exist. They wrap around only
// for a layer whose windows span several lines.
using ComputeLines =
    std::function<void(const float* input, LineRing ring, float* result, int64 begin, int64 end)>;

// Whether the last layer gains from joining those before it, which suit bands already.
bool suit_bands(std::span<const ImageWindows> layers);

void run_in_bands(std::span<const ImageWindows> layers, std::span<const ComputeLines> computes,
                  const float* input, float* result);

}  // namespace tt::cpu
