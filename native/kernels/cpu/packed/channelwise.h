// Kernels for channels-last images in which each channel reads only itself.
#pragma once

#include "kernels/cpu/packed/epilogue.h"
#include "kernels/cpu/packed/images.h"

namespace tt::cpu {

// `weights` has a row of channels for each tap.
void convolve_depthwise(const ImageWindows& windows, const float* input, const float* weights,
                        const Epilogue& epilogue);
// Some lines of that, counted through all the images, on this thread.
void convolve_depthwise_lines(const ImageWindows& windows, const float* weights,
                              const Epilogue& epilogue, const float* input, LineRing ring,
                              float* result, int64 begin, int64 end);

// Every window must hold a pixel of the input.
void pool_largest(const ImageWindows& windows, float* result, const float* input);

// The second half of a transposed convolution. For each input pixel, `terms` has a row of output
// channels for each tap; each output pixel is the sum of the rows that land on it.
void add_up_taps(const ImageWindows& windows, const float* terms, const Epilogue& epilogue);

}  // namespace tt::cpu
