#pragma once

#include "core/value.h"

namespace tt::ops {

Tensor pairwise_distances(const Tensor& x1, const Tensor& x2, double p,
                          const std::string& compute_mode, const Shape& result);
// From each row to each later one.
Tensor distances_within(const Tensor& input, double p);
Tensor distances_within_gradient(const Tensor& grad, const Tensor& result, const Tensor& input,
                                 double p);
// The gradient by `x1`.
Tensor pairwise_gradient(const Tensor& grad, const Tensor& result, const Tensor& x1,
                         const Tensor& x2, double p, const std::string& compute_mode);

}  // namespace tt::ops
