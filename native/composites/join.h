#pragma once

#include "core/value.h"

namespace tt::ops {

// The tensors one after another along `dim` of a new tensor of that type. If `stacks`, they lack
// that dim.
Tensor joined(const Tensors& tensors, int64 dim, const TensorType& type, bool stacks = false);
// The gradients of the parts of `cat`.
Tensors parted(const Tensor& grad, const std::vector<Shape>& shapes, int64 dim);

}  // namespace tt::ops
