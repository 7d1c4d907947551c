// Images of shape (batch, channels, ...) whose channels lie side by side in memory. `tt.compile`
// keeps them so between convolutions.
#pragma once

#include "core/tensor.h"

namespace tt::recorder {

inline Ints with_dim_1_last(Ints numbers) {
  const int64 moved = numbers[1];
  numbers.erase(1);
  numbers.push_back(moved);
  return numbers;
}

// `tensor` broadcast to `sizes`, with the channel dim moved to the end.
inline Tensor channels_at_end(const Tensor& tensor, const Ints& sizes) {
  const Tensor moved = tensor.restrided(with_dim_1_last(sizes),
                                        with_dim_1_last(broadcast_strides(tensor, sizes.size())));
  // Kernels expect the usual strides of a contiguous result, even along dims of size 1.
  if (moved.is_contiguous()) moved->strides = contiguous_strides(moved.shape());
  return moved;
}

inline Tensor channels_at_end(const Tensor& tensor) {
  return channels_at_end(tensor, tensor.sizes());
}

inline bool is_channels_last(const Tensor& tensor) {
  int64 step = tensor.size(1);
  for (int dim = tensor.rank() - 1; dim >= 0; --dim) {
    if (tensor.size(dim) != 1 && tensor.stride(dim) != (dim == 1 ? 1 : step)) return false;
    if (dim != 1) step *= tensor.size(dim);
  }
  return true;
}

inline Tensor empty_channels_last(const Ints& sizes, DType dtype) {
  const Tensor memory = Tensor::empty(with_dim_1_last(sizes), dtype, Device::Cpu);
  Ints strides = memory.strides();
  strides.pop_back();
  strides.insert(1, 1);
  return memory.restrided(sizes, strides);
}

}  // namespace tt::recorder
