#pragma once

#include <string>

#include "core/scalar.h"
#include "core/tensor.h"

namespace tt::cuda {

// Broadcasts, casts and moves. One of the two may be on the host or on another GPU.
void copy(const Tensor& destination, const Tensor& source);
void fill(const Tensor& destination, const Scalar& value);

// `tensor` itself if it is absent, or contiguous and of that dtype; else a copy with no history.
Tensor packed(const Tensor& tensor, DType dtype);
inline Tensor packed(const Tensor& tensor) {
  return tensor ? packed(tensor, tensor.dtype()) : tensor;
}
// As `packed`, but it keeps any strides if the dtype is right, and dims that are broadcast stay so.
Tensor in_dtype(const Tensor& tensor, DType dtype);
// A view if `tensor` is contiguous, and otherwise a copy.
Tensor reshaped(const Tensor& tensor, const Ints& sizes);
Tensor filled(const Ints& sizes, DType dtype, Device device, const Scalar& value);

// A contiguous buffer of `dtype` to compute a result in. `finish` copies it to the result, unless
// it is the result itself.
struct WorkingResult {
  WorkingResult(const Tensor& result, DType dtype);
  void finish() const;

  Tensor result, tensor;
};

std::string cast_program(DType to, DType from);

}  // namespace tt::cuda
