// p-norm distances between the rows of (..., P, M) and of (..., R, M), for float dtypes. All
// tensors have the same batch dims.
#pragma once

#include "core/tensor.h"

namespace tt::cpu {

void distances(const Tensor& result, const Tensor& x1, const Tensor& x2, double p);
// The gradient by `x1`.
void distances_gradient(const Tensor& result, const Tensor& grad, const Tensor& distances,
                        const Tensor& x1, const Tensor& x2, double p);

// The elements above the diagonal of a square matrix, row by row, and the matrix that has those and
// zeros.
void above_diagonal(const Tensor& result, const Tensor& square);
void placed_above_diagonal(const Tensor& result, const Tensor& pairs);

}  // namespace tt::cpu
