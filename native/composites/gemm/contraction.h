#pragma once

#include "core/value.h"

namespace tt::ops {

Tensor kronecker_product(const Tensor& input, const Tensor& other, const Shape& result);
Tensor cross_product(const Tensor& input, const Tensor& other, int64 dim, const TensorType& result);

}  // namespace tt::ops
