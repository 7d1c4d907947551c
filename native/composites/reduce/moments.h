// Variances and norms.
#pragma once

#include "composites/reduce/reduce.h"

namespace tt::ops {

Tensor variance_gradient(const Tensor& grad, const Tensor& input, const MaybeDims& dims,
                         double correction);
// These two are zero where the result is.
Tensor deviation_gradient(const Tensor& grad, const Tensor& input, const Tensor& result,
                          const MaybeDims& dims, double correction);
Tensor norm_gradient(const Tensor& grad, const Tensor& input, const Tensor& result,
                     const MaybeDims& dims, double order);

Tensor unit_vectors(const Tensor& input, double order, const Ints& dims, double least_norm);

}  // namespace tt::ops
