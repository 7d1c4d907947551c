#pragma once

#include "core/scalar.h"
#include "core/tensor.h"

namespace tt::cpu {

// Broadcasts and casts. Both may have any strides; they must not overlap.
void copy(const Tensor& destination, const Tensor& source);
void fill(const Tensor& destination, const Scalar& value);

// `tensor` itself if it is contiguous and of that dtype already; else a copy with no history.
Tensor packed(const Tensor& tensor, DType dtype);
inline Tensor packed(const Tensor& tensor) { return packed(tensor, tensor.dtype()); }

}  // namespace tt::cpu
