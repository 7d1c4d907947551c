// Where slices and pieces lie in their input's memory. These serve every device.
#pragma once

#include "core/overlap.h"
#include "core/subscript.h"
#include "core/value.h"

namespace tt {

// `key` holds no tensors.
Placement subscripted_place(const Tensor& input, const Subscript& key);
Placement flipped_place(const Tensor& input, const Ints& dims);
// Pieces that follow each other along `dim`.
std::vector<Placement> split_places(const Tensor& input, int64 dim, const Results& pieces);
std::vector<Placement> unbound_places(const Tensor& input, int64 dim);
Placement diagonal_place(const Tensor& input, int64 offset, int64 dim1, int64 dim2);
Placement windows_place(const Tensor& input, int64 dim, int64 step);

// Part 0 is the real one, and is all of a tensor that is not complex.
Placement complex_part_place(const Tensor& input, int part);
Placement both_parts_place(const Tensor& input);
Placement paired_place(const Tensor& input);

// The bytes that these sizes and strides reach, relative to their first element.
Extent reach_of(const Ints& sizes, const Ints& strides, int64 item_size);
// Refuses to reach outside the input's storage. The offset counts from the start of that.
Placement strided_place(const Tensor& input, const Ints& sizes, const Ints& strides,
                        std::optional<int64> storage_offset);

}  // namespace tt
