// Shapes that move, add, drop or cut dims.
#pragma once

#include "rules/axes.h"

namespace tt::rules {

Shape permuted(const Shape& input, const Ints& dims);
Shape transposed(const Shape& input, int64 dim0, int64 dim1);
Shape reversed(const Shape& input, int most_dims = kMaxRank);
Shape squeezed(const Shape& input, const std::optional<Ints>& dims);
Shape unsqueezed(Shape input, int64 dim);
Shape selected(Shape input, int64 dim, Size index);
Shape narrowed(const Shape& input, int64 dim, Size start, Size length);

}  // namespace tt::rules
