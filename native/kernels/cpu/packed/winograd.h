// Winograd's F(2 x 2, 3 x 3) for channels-last images. `conv/winograd.h` describes the method, and
// the weights and inputs that do not suit it.
#pragma once

#include "kernels/cpu/packed/epilogue.h"
#include "kernels/cpu/packed/images.h"

namespace tt::cpu {

inline constexpr int kWinogradCells = 16;

bool suits_winograd(const ImageWindows& windows);

// From one panel of filters, with `inputs` rows for each tap, to that panel of each cell's matrix.
// False if a filter is partly zero.
bool transform_filters(float* first_cell, int64 cell_stride, const float* filters, int64 inputs);

// False if a sum is not finite, in which case the result is wrong.
bool convolve_by_winograd(const ImageWindows& windows, const float* input, const float* cells,
                          const Epilogue& epilogue);

}  // namespace tt::cpu
