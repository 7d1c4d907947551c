#pragma once

#include "core/value.h"

namespace tt::ops {

Tensor matmul_input_gradient(const Tensor& grad, const Shape& input, const Tensor& other);
Tensor matmul_other_gradient(const Tensor& grad, const Tensor& input, const Shape& other);
Tensor linear_input_gradient(const Tensor& grad, const Shape& input, const Tensor& weight);
Tensor linear_weight_gradient(const Tensor& grad, const Tensor& input, const Shape& weight);

// beta * input + alpha * (left @ right)
Tensor add_product(const Tensor& input, const Tensor& left, const Tensor& right, const Scalar& beta,
                   const Scalar& alpha);
// The same, with the products of a batch added up.
Tensor add_products(const Tensor& input, const Tensor& left, const Tensor& right,
                    const Scalar& beta, const Scalar& alpha);

}  // namespace tt::ops
