// Where each view lies in its input's memory. These serve every device.
#pragma once

#include <optional>

#include "core/tensor.h"

namespace tt {

// None if the elements are not spaced evenly enough to be seen in that shape.
std::optional<Ints> strides_for_shape(const Tensor& input, const Shape& shape);

Placement same_place(const Tensor& input, int64 shift = 0);
Placement reshaped_place(const Tensor& input, const Shape& shape);
Placement reinterpreted_place(const Tensor& input, DType dtype);
Placement broadcast_place(const Tensor& input, int rank);
// A source of -1 is a new dim of size 1.
Placement permuted_place(const Tensor& input, const Ints& sources);
Placement transposed_place(const Tensor& input, int64 dim0, int64 dim1);
Placement reversed_place(const Tensor& input);
Placement narrowed_place(const Tensor& input, int64 dim, int64 start);
Placement selected_place(const Tensor& input, int64 dim, int64 index);

}  // namespace tt
