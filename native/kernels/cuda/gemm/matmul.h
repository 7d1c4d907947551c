#pragma once

#include "core/tensor.h"

namespace tt::cuda {

// As on the CPU. The addend may be the result itself. Operands of 16 bits may have a result and an
// addend of float32. Each matrix of the result is contiguous, and they are evenly spaced.
void matmul(const Tensor& result, const Tensor& input, const Tensor& other);
void matmul_add(const Tensor& result, const Tensor& input, const Tensor& other,
                const Tensor& addend);

// Views and products for other kernels. Batch dims broadcast.
Tensor transposed(const Tensor& matrices);
Tensor product_of(const Tensor& input, const Tensor& other);  // in the computed dtype

}  // namespace tt::cuda
