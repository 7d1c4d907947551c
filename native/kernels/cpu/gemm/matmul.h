#pragma once

#include "core/tensor.h"

namespace tt::cpu {

// PyTorch's rank cases, for every dtype but bool. The operands may have any strides.
void matmul(const Tensor& result, const Tensor& input, const Tensor& other);

// addend + input @ other, rounded once. The addend broadcasts to the result, and may be absent.
void matmul_add(const Tensor& result, const Tensor& input, const Tensor& other,
                const Tensor& addend);

}  // namespace tt::cpu
