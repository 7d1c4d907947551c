// Shapes of operations that read or write along one dim, at the positions in an index tensor.
#pragma once

#include "rules/broadcast.h"

namespace tt::rules {

// An index for each element: it has the input's rank, and is no larger on the other dims.
Shape gathered(const Shape& input, int64 dim, const Shape& index);
void require_scatterable(const Shape& input, int64 dim, const Shape& index, const Shape& src);

// An index for each slice: it is a vector. The dim takes the index's name, if that has one.
Shape index_selected(const Shape& input, int64 dim, const Shape& index);
void require_slices(const Shape& input, int64 dim, const Shape& index, const Shape& source);

// The index and the input broadcast on all dims but `dim`; with none, both are flattened.
Shape taken_along(const Shape& input, const Shape& indices, std::optional<int64> dim);
// Checks that `src` has the shape of the `part` that it replaces.
void require_replaces(const Shape& part, const Shape& src);

// Some of the elements, as a vector. That of a vector keeps its name.
Shape filtered(const Shape& input);
Shape nonzero_shape(const Shape& input);
std::vector<Shape> nonzero_shapes(const Shape& input);

Shape embedded_shape(const Shape& input, const Shape& weight, std::optional<Size> padding_idx);
Shape one_hot_shape(const Shape& input, Size num_classes);

}  // namespace tt::rules
