// Convolution and its two adjoints, in 1 to 3 dims, for real dtypes. Each is the others' gradient.
//
// The weight has two dims and then the spatial ones; the images may lack their batch dim. `stride`,
// `padding` and `dilation` hold a number for each spatial dim. `padding` is the amount before the
// image: the amount after it is whatever the result's sizes imply.
#pragma once

#include "core/tensor.h"

namespace tt::cpu {

// `bias` may be absent.
void convolution(const Tensor& result, const Tensor& input, const Tensor& weight,
                 const Tensor& bias, const Ints& stride, const Ints& padding, const Ints& dilation,
                 int64 groups);

void convolution_transposed(const Tensor& result, const Tensor& input, const Tensor& weight,
                            const Tensor& bias, const Ints& stride, const Ints& padding,
                            const Ints& dilation, int64 groups);

// The gradient of `convolution` by its weight.
void convolution_weight(const Tensor& result, const Tensor& input, const Tensor& grad,
                        const Ints& stride, const Ints& padding, const Ints& dilation,
                        int64 groups);

}  // namespace tt::cpu
