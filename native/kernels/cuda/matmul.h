#pragma once

#include "core/tensor.h"

namespace tt::cuda {

// As on the CPU. The addend may be the result itself.
void matmul(const Tensor& result, const Tensor& input, const Tensor& other);
void matmul_add(const Tensor& result, const Tensor& input, const Tensor& other,
                const Tensor& addend);

// Views and products for other kernels. Batch dims broadcast.
Tensor transposed(const Tensor& matrices);
Tensor product_of(const Tensor& input, const Tensor& other);

}  // namespace tt::cuda
