// Sparse tensors, made of dense operations on their indices and values. The gradient of a sparse
// tensor is sparse, and has the same entries.
#pragma once

#include "dispatch/operation.h"

namespace tt::ops {

// The components of a sparse tensor, with its gradient flowing through `values`.
struct Entries {
  Tensor indices, values;
  int sparse_dims() const { return indices.size(0); }
  int64 count() const { return indices.size(1); }
};
Entries entries_of(const Tensor& sparse);
// With at least `sparse_dims` sparse dims.
Entries entries_of(const Tensor& sparse, int sparse_dims);

// A copy, unless nothing can write to its memory.
Tensor kept_as_part(const Tensor& tensor);
// These two trust the indices, and are each other's gradient.
Tensor joined_components(const Tensor& indices, const Tensor& values, const Shape& shape);
Tensor stored_part(const Tensor& sparse, bool values);
// What `tensor` holds where `indices` point, among the leading dims of `shape`. It is dense and
// broadcasts to `shape`, or is sparse and has that shape.
Tensor values_at(const Tensor& tensor, const Tensor& indices, const Shape& shape);
Tensor host_number(const Scalar& number, DType dtype);

Tensor without_entries(const TensorType& type);
Tensor checked_coo(const Tensor& indices, const Tensor& values, const TensorType& type);
Tensor sparsified(const Tensor& input, std::optional<int64> sparse_dims);
Tensor densified(const Tensor& input);
Tensor sparse_copy(const Tensor& input, const TensorType& type);
// For the views that only reorder dims.
Tensor with_dims_moved(const Operation& operation, Arguments arguments);
Tensor sparse_sum(const Tensor& input, const Ints& dims, bool keepdim, DType dtype);

// These run a pointwise operation: at the entries of its one sparse operand, where both of two have
// entries, where either has, and everywhere.
Tensor at_own_entries(const Operation& operation, Arguments arguments);
Tensor at_shared_entries(const Operation& operation, Arguments arguments);
Tensor at_all_entries(const Operation& operation, Arguments arguments);
Tensor at_all_elements(const Operation& operation, Arguments arguments);
// Changes the dense first operand where the sparse second one has entries.
void update_at_entries(const Operation& operation, Arguments arguments);

}  // namespace tt::ops
