// The norms and products of `tt.linalg` that training loops call. The rest have Python bodies.
#pragma once

#include "core/value.h"

namespace tt::ops {

Tensor vector_or_matrix_norm(const Tensor& a, double order, const Ints& dims, bool keepdim);
Tensor conjugate_dot(const Tensor& x, const Tensor& y, int64 dim);

}  // namespace tt::ops
