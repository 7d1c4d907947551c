#pragma once

#include "core/value.h"

namespace tt::ops {

// A view if the strides allow one, and a copy if not.
Tensor reshape_like(const Tensor& input, const Shape& shape);
Ints inverse_permutation(const Ints& dims);
Tensor unaligned(const Tensor& grad, const Shape& input, const Names& names);

// Zeros of that type, but for `grad` where `view(zeros, options...)` lies: the gradient of such a
// view.
Tensor zeros_of(const TensorType& type);
Tensor written(const Tensor& whole, const Tensor& part, const Tensor& grad);
template <class View, class... Options>
Tensor embedded(const Tensor& grad, const TensorType& type, const View& view,
                const Options&... options) {
  const Tensor whole = zeros_of(type);
  return written(whole, view(whole, options...), grad);
}

Tensor restrided_view(const Tensor& input, const Ints& size, const Ints& stride,
                      std::optional<int64> storage_offset);
Tensor allocated_with_strides(const TensorType& type, const Ints& strides);
Tensor windows_gradient(const Tensor& grad, const TensorType& input, int64 dim, int64 step);
Tensor rearranged(const Tensor& input, const std::string& pattern, const Shape& lengths);

}  // namespace tt::ops
