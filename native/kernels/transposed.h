#pragma once

#include "core/tensor.h"

namespace tt {

// A matrix's transpose for a kernel, with no history. A vector stays as it is.
inline Tensor transposed_operand(const Tensor& matrix) {
  if (matrix.rank() < 2) return matrix;
  return matrix.restrided({matrix.size(1), matrix.size(0)}, {matrix.stride(1), matrix.stride(0)});
}

}  // namespace tt
