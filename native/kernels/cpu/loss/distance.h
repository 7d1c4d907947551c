// p-norm distances between the rows of (..., P, M) and of (..., R, M), for float dtypes. All
// tensors have the same batch dims.
#pragma once

#include "core/tensor.h"

namespace tt::cpu {

void distances(const Tensor& result, const Tensor& x1, const Tensor& x2, double p);
// The gradient by `x1`.
void distances_gradient(const Tensor& result, const Tensor& grad, const Tensor& distances,
                        const Tensor& x1, const Tensor& x2, double p);

}  // namespace tt::cpu
