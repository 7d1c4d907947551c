#pragma once

#include "core/value.h"

namespace tt::ops {

// A list may hold one number for all spatial dims.
Tensor convolve(const Shape& result, const Tensor& input, const Tensor& weight, const Tensor& bias,
                const Ints& stride, const Ints& padding, const Ints& dilation, int64 groups,
                bool transposed = false);
// What "same" or "valid" puts before the image. An odd remainder goes after it.
Ints named_padding(const std::string& name, const Tensor& weight, const Ints& dilation);
Tensor sum_by_channel(const Tensor& images, int spatial_rank);

}  // namespace tt::ops
