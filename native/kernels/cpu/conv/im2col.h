// im2col and col2im, for `unfold` and `fold`. They convert between images (..., channels, height,
// width) and their patches (..., channels * taps, windows). Each list holds one number for both
// spatial dims, or one for each.
#pragma once

#include "core/tensor.h"

namespace tt::cpu {

void im2col(const Tensor& result, const Tensor& images, const Ints& kernel_size,
            const Ints& dilation, const Ints& padding, const Ints& stride);
// Adds up where patches overlap.
void col2im(const Tensor& result, const Tensor& patches, const Ints& kernel_size,
            const Ints& dilation, const Ints& padding, const Ints& stride);

}  // namespace tt::cpu
