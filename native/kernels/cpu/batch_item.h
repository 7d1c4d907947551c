#pragma once

#include "core/tensor.h"
#include "kernels/cpu/gemm/microkernel.h"

namespace tt::cpu {

// The matrix of `tensor` that broadcasts to matrix number `item` of `whole`; absent if `tensor` is.
template <class T>
Matrix<T> batch_item(const Tensor& tensor, const Tensor& whole, int64 item) {
  if (!tensor) return {};
  const auto stride = [&](int from_end) {
    return from_end > tensor.rank() || tensor.size(-from_end) == 1 ? 0 : tensor.stride(-from_end);
  };
  Matrix<T> matrix{tensor.data<T>(), stride(2), stride(1)};
  for (int from_end = 3; from_end <= whole.rank(); item /= whole.size(-from_end++)) {
    matrix.data += item % whole.size(-from_end) * stride(from_end);
  }
  return matrix;
}

}  // namespace tt::cpu
