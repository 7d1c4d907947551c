// Where slices and pieces lie in their input's memory. These serve every device.
#pragma once

#include "core/subscript.h"
#include "core/value.h"

namespace tt {

// `key` holds no tensors.
Placement subscripted_place(const Tensor& input, const Subscript& key);
Placement flipped_place(const Tensor& input, const Ints& dims);
// Pieces that follow each other along `dim`.
std::vector<Placement> split_places(const Tensor& input, int64 dim, const Results& pieces);
std::vector<Placement> unbound_places(const Tensor& input, int64 dim);

}  // namespace tt
