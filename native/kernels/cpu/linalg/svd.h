// Decompositions by unitary transformations. Vectors that are left out are not computed.
#pragma once

#include <string>

#include "core/tensor.h"

namespace tt::cpu {

// `q` has as many columns as `r` has rows, or no elements.
void factor_qr(const Tensor& q, const Tensor& r, const Tensor& input);
void factor_householder(const Tensor& reflectors, const Tensor& tau, const Tensor& input);

void compute_eigh(const Tensor& values, const Tensor& vectors, const Tensor& input, bool upper);
void compute_eig(const Tensor& values, const Tensor& vectors, const Tensor& input);
// The sizes of `u` and `vh` say whether they are full.
void compute_svd(const Tensor& u, const Tensor& values, const Tensor& vh, const Tensor& input);

// What the driver does not find is zero.
void compute_lstsq(const Tensor& solution, const Tensor& rank, const Tensor& singular_values,
                   const Tensor& input, const Tensor& sides, double rcond,
                   const std::string& driver);

}  // namespace tt::cpu
