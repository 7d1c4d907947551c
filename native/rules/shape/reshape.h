// Shapes that are given as sizes, and those that regroup dims.
#pragma once

#include "rules/broadcast.h"

namespace tt::rules {

Shape sized(const Sizes& sizes);
Shape reshaped(const Shape& input, const Sizes& target);
Shape viewed_as(const Shape& input, const Shape& other);
Shape reinterpreted(const TensorType& input, DType dtype);
Shape expanded(const Shape& input, const Sizes& target);
Shape flattened(const Shape& input, int64 start_dim, int64 end_dim, Name name = {});
Shape flattened_by_name(const Shape& input, const Ints& dims, Name name);
Shape unflattened(const Shape& input, int64 dim, const Shape& parts);

}  // namespace tt::rules
