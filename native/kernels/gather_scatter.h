// Gather and scatter, described for any device. Each indexing operation builds an `IndexMap`, which
// says where its index tensors point, and passes it to a device's `gather_at` and `scatter_at`.
#pragma once

#include "core/tensor.h"

namespace tt {

// A position `p` among `sizes` stands for the element of the indexed tensor at the offset
//   sum of p[d] * strides[d]  +  sum of term.index[p] * term.stride.
// Positions that differ on a dim whose stride is not 0 never stand for the same element.
struct IndexMap {
  struct IndexedAxis {
    Tensor index;  // int32 or int64; it broadcasts to `sizes`
    int64 axis;
    int64 size;
    int64 stride;
  };

  Ints sizes;
  Ints strides;
  std::vector<IndexedAxis> terms;
  bool from_end = false;  // whether an index may be negative
};

// What a write does with the element that is there. Writes to one element go in row-major order.
enum class Merge { Replace, Add, Multiply, Largest, Smallest };

// An index for each element, as in `gather`.
IndexMap elements_at(const Tensor& indexed, int64 dim, const Tensor& index);
// An index for each slice, as in `index_select`.
IndexMap slices_at(const Tensor& indexed, int64 dim, const Tensor& index, bool from_end = false);
// Indices for several dims, as in `rules::picked`.
IndexMap points_at(const Tensor& indexed, const Tensors& indices, const Ints& dims,
                   bool from_end = true);
// The part of `src` that a scatter with this index reads.
Tensor part_under(const Tensor& src, const Tensor& index);

[[noreturn]] void fail_out_of_range(int64 index, int64 axis, int64 size);

}  // namespace tt
