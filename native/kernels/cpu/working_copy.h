// For kernels that compute in a wider dtype than their tensors have.
#pragma once

#include "kernels/cpu/copy.h"

namespace tt::cpu {

// `tensor` itself if it is absent or has that dtype. Dims that are broadcast stay so.
inline Tensor in_dtype(const Tensor& tensor, DType dtype) {
  if (!tensor || tensor.dtype() == dtype) return tensor;
  Ints sizes = tensor.sizes();
  for (int dim = 0; dim < sizes.size(); ++dim) {
    if (tensor.stride(dim) == 0 && sizes[dim] > 1) sizes[dim] = 1;
  }
  const Tensor distinct = packed(tensor.restrided(sizes, tensor.strides()), dtype);
  return distinct.restrided(tensor.sizes(), broadcast_strides(distinct, tensor.rank()));
}

// Where to compute a contiguous result in `dtype`, until `finish`.
struct WorkingResult {
  WorkingResult(const Tensor& result, DType dtype)
      : result(result),
        tensor(result.dtype() == dtype ? result
                                       : Tensor::empty(result.shape(), dtype, Device::Cpu)) {}
  void finish() const {
    if (tensor.impl() != result.impl()) copy(result, tensor);
  }

  Tensor result, tensor;
};

}  // namespace tt::cpu
