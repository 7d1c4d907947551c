// Sparse and quantized tensors have no elements in memory of their own. Their storage holds plain
// tensors instead, which never change: a write replaces them all at once.
#pragma once

#include <optional>

#include "core/tensor.h"

namespace tt {

inline constexpr DTypes kQuantized = DTypes(DType::QInt8) | DType::QUInt8 | DType::QInt32;

struct Components {
  Tensor values;   // sparse: (entries, *dense dims); quantized: the integers
  Tensor indices;  // sparse: (sparse dims, entries), in range, in order and without repeats
  // Quantized: vectors along `axis`, or without one, 0-d and on the host.
  Tensor scales, zero_points;
  std::optional<int64> axis;
};

inline bool is_sparse(const Tensor& tensor) { return tensor.type().layout.must_be(Layout::Sparse); }
inline bool is_quantized(const Tensor& tensor) { return tensor.type().dtype.must_be(kQuantized); }
inline bool has_components(const Tensor& tensor) {
  return is_sparse(tensor) || is_quantized(tensor);
}
// For code outside the dispatcher that is about to read elements or strides.
void require_plain(const Tensor& tensor);

// Nothing else may be able to write to the components, which become read-only.
Tensor from_components(const Shape& shape, DType dtype, const Components& components);
Components components_of(const Tensor& tensor);
// The very tensors that it holds, which are only to be looked at.
const Components& stored_components(const Tensor& tensor);
// A cache in which a matrix product keeps what it derived from these components. Empty at first.
Tensor& derived_from_components(const Tensor& tensor);
bool same_components(const Tensor& a, const Tensor& b);
void replace_components(const Tensor& destination, const Tensor& source);

}  // namespace tt
