// Convolutions as nodes of the recorder. They read and write channels-last images, so that a layer
// is a product of its windows, read where they lie, with packed filters.
#pragma once

#include "core/tensor.h"

namespace tt::cpu {

// The arguments are those of `convolution`. False, with nothing done, if the layer does not suit
// these kernels.
bool defer_convolution(const Tensor& result, const Tensor& input, const Tensor& weight,
                       const Tensor& bias, const Ints& stride, const Ints& padding,
                       const Ints& dilation, int64 groups, bool transposed);

}  // namespace tt::cpu
