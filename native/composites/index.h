// Helpers of the indexing operations and of their gradients.
#pragma once

#include "core/value.h"

namespace tt::ops {

// `source * alpha` with no history, for a kernel to read.
Tensor scaled_source(const Tensor& source, const Scalar& alpha);
Tensor scaled_by_conjugate(const Tensor& grad, const Scalar& alpha);

Tensor gather_gradient(const Tensor& grad, const TensorType& input, int64 dim, const Tensor& index);
// The gradient of a scatter's `src`, which may be larger than the index.
Tensor scatter_source_gradient(const Tensor& grad, int64 dim, const Tensor& index,
                               const TensorType& src);

Tensors nonzero_columns(const Tensor& input);
Tensor identity_matrix(const TensorType& type);

}  // namespace tt::ops
