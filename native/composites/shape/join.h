#pragma once

#include "core/value.h"

namespace tt::ops {

// The tensors one after another along `dim` of a new tensor of that type. If `stacks`, they lack
// that dim.
Tensor joined(const Tensors& tensors, int64 dim, const TensorType& type, bool stacks = false);
// The gradients of the parts of `cat`.
Tensors parted(const Tensor& grad, const std::vector<Shape>& shapes, int64 dim);

// Each tensor in the shape that `rules::raised_to` or `rules::as_columns` gives.
Tensors all_raised_to(const Tensors& tensors, int rank);
Tensors all_as_columns(const Tensors& tensors);
Tensors all_expanded(const Tensors& tensors, const Results& types);

// `input` cut before each index. Pieces overlap where the indices fall.
Tensors cut(const Tensor& input, int64 dim, const Ints& indices);
Ints integers_in(const Tensor& vector);

}  // namespace tt::ops
