#pragma once

#include "core/value.h"

namespace tt::ops {

// `input` itself if it has that dtype and device, unless a copy is asked for.
Tensor converted(const Tensor& input, const TensorType& type, bool copy = false);
// A new tensor of that type, with every element the same.
Tensor constant(const TensorType& type, const Scalar& value);
// A tensor as it is, or a number as a 0-d tensor with the dtype and device of `like`.
Tensor as_tensor_like(const Operand& operand, const Tensor& like);
// The only element, from any device that has data.
Scalar item(const Tensor& tensor);

}  // namespace tt::ops
