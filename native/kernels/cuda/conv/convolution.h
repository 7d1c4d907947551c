// As on the CPU, by matrix products with the patches of a few images at a time.
#pragma once

#include "core/tensor.h"

namespace tt::cuda {

void convolution(const Tensor& result, const Tensor& input, const Tensor& weight,
                 const Tensor& bias, const Ints& stride, const Ints& padding, const Ints& dilation,
                 int64 groups);
void convolution_transposed(const Tensor& result, const Tensor& input, const Tensor& weight,
                            const Tensor& bias, const Ints& stride, const Ints& padding,
                            const Ints& dilation, int64 groups);
void convolution_weight(const Tensor& result, const Tensor& input, const Tensor& grad,
                        const Ints& stride, const Ints& padding, const Ints& dilation,
                        int64 groups);

}  // namespace tt::cuda
