// Runs consecutive layers depth-first: a band of lines goes through all of them before the next
// band starts. The images between the layers then never leave the second-level cache.
#pragma once

#include <functional>
#include <span>

#include "kernels/cpu/packed/images.h"

namespace tt::cpu {

struct BandedLayer {
  ImageWindows windows;
  // Computes the result's lines from `begin` up to `end`, counted through all the images. The
  // pointers are to where line 0 would be, though only the lines that it needs exist.
  std::function<void(const float* input, float* result, int64 begin, int64 end)> compute;
};

// Whether `next` gains from joining the layers before it.
bool extends_bands(std::span<const ImageWindows> layers, const ImageWindows& next);

void run_in_bands(std::span<const BandedLayer> layers, const float* input, float* result);

}  // namespace tt::cpu
