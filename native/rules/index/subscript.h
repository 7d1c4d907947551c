// The shapes of `x[...]`.
#pragma once

#include "core/subscript.h"
#include "rules/broadcast.h"

namespace tt::rules {

// The elements that a slice takes from a dim. Bounds that only the run time can compare with the
// dim's size are taken to lie inside it, so `x[:n]` has length `n`.
struct Span {
  Size first;
  Size length;
};
Span slice_span(const Selector& slice, Size size);

// How many dims of the tensor a selector stands for; none for an ellipsis.
int dims_taken(const Selector& selector);
bool is_mask(const Tensor& index);

Shape subscripted(const TensorType& input, const Subscript& key);
// The input's shape, after checking that `value` can be written to what `key` selects.
Shape assigned(const TensorType& input, const Subscript& key, const Shape& value);

// Index tensors for some `dims`, in rising order. Their broadcast shape takes the place of those
// dims if they are adjacent, and goes first if not.
Shape picked(const Shape& input, const std::vector<Shape>& indices, const Sizes& dims);
// `value` without the leading dims of size 1 that `target` has no room for.
Shape trimmed_to(const Shape& target, Shape value);

Subscript as_subscript(const Tensors& indices);
// The slice of `slice_scatter`. `dim` counts from the start.
Subscript slice_at(int64 dim, std::optional<Size> start, std::optional<Size> stop, Size step);

}  // namespace tt::rules
