// Eigenvalues, and eigenvectors unless `vectors` is absent.
#pragma once

#include "core/tensor.h"

namespace tt::cpu {

void compute_eigh(const Tensor& values, const Tensor& vectors, const Tensor& input, bool upper);
void compute_eig(const Tensor& values, const Tensor& vectors, const Tensor& input);

}  // namespace tt::cpu
