#pragma once

#include "core/value.h"

namespace tt::ops {

Tensor matmul_input_gradient(const Tensor& grad, const Shape& input, const Tensor& other);
Tensor matmul_other_gradient(const Tensor& grad, const Tensor& input, const Shape& other);

}  // namespace tt::ops
