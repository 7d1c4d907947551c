// Shapes that move, add, drop or cut dims.
#pragma once

#include "rules/axes.h"

namespace tt::rules {

Shape permuted(const Shape& input, const Ints& dims);
Shape transposed(const Shape& input, int64 dim0, int64 dim1);
Shape reversed(const Shape& input, int most_dims = kMaxRank);
Shape squeezed(const Shape& input, const std::optional<Ints>& dims);
Shape unsqueezed(const Shape& input, int64 dim);
Shape selected(Shape input, int64 dim, Size index);
Shape narrowed(const Shape& input, int64 dim, Size start, Size length);

// For each dim of the result of `movedim`, the dim of the input that it is.
Ints movement(int rank, const Ints& source, const Ints& destination);
Shape moved(const Shape& input, const Ints& source, const Ints& destination);
Shape windowed(const Shape& input, int64 dim, Size size, Size step);
// The shape of a view with explicit strides.
Shape strided_shape(const Sizes& size, const Sizes& stride);
Shape without_parts(const Shape& input);
void require_no_gradient(const TensorType& type, const char* what);

}  // namespace tt::rules
