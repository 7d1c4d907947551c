// Helpers of the indexing operations and of their gradients.
#pragma once

#include "composites/creation/convert.h"
#include "composites/shape/view.h"
#include "core/value.h"

namespace tt::ops {

// `source * alpha` with no history, for a kernel to read.
Tensor scaled_source(const Tensor& source, const Scalar& alpha);
Tensor scaled_by_conjugate(const Tensor& grad, const Scalar& alpha);

Tensor gather_gradient(const Tensor& grad, const TensorType& input, int64 dim, const Tensor& index);
// A scatter's `src` may be larger than its index, and only its leading part counts.
Tensor scattered_part(Tensor src, const Tensor& index);
Tensor padded_to_source(const Tensor& part, const TensorType& src);
Tensor scatter_source_gradient(const Tensor& grad, int64 dim, const Tensor& index,
                               const TensorType& src);

Tensors nonzero_columns(const Tensor& input);
Tensor taken_flat(const Tensor& input, const Tensor& index);
Tensor taken_along_dim(const Tensor& input, const Tensor& indices, std::optional<int64> dim,
                       const Shape& result);
Tensor selected_by_mask(const Tensor& input, const Tensor& mask);
Tensor scattered_by_mask(const Tensor& input, const Tensor& mask, const Tensor& source,
                         const Shape& result);
Tensor mask_source_gradient(const Tensor& grad, const Tensor& mask, const TensorType& source);

// A copy of `input`, but for `src` where `view(copy, options...)` lies.
template <class View, class... Options>
Tensor with_part_replaced(const Tensor& input, const Tensor& src, const View& view,
                          const Options&... options) {
  const Tensor whole = converted(input, input.type(), true);
  return written(whole, view(whole, options...), src);
}

}  // namespace tt::ops
