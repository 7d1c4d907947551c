// Norms, powers and products of matrices.
#pragma once

#include "composites/linalg/matrices.h"

namespace tt::ops {

Tensor operator_norm(const Tensor& a, double order, const Ints& dims, bool keepdim);
// "fro" or "nuc".
Tensor named_norm(const Tensor& a, const std::string& order, const Ints& dims, bool keepdim);
Tensor vector_or_matrix_norm(const Tensor& a, double order, const Ints& dims, bool keepdim);
// The Frobenius or nuclear norm is used if it is named.
Tensor condition_number(const Tensor& a, double order, const std::string& name = "");

Tensor integer_power(const Tensor& a, int64 exponent);
Tensor matrix_exponential(const Tensor& a);
Tensor chain_product(const Tensors& factors);
Tensor conjugate_dot(const Tensor& x, const Tensor& y, int64 dim);
Tensor rising_powers(const Tensor& x, const Shape& result);

}  // namespace tt::ops
