// Arithmetic in gradients and composites, on tensors and numbers alike.
#pragma once

#include "core/value.h"

namespace tt::ops {

Tensor operator+(const Operand& a, const Operand& b);
Tensor operator-(const Operand& a, const Operand& b);
Tensor operator*(const Operand& a, const Operand& b);
Tensor operator/(const Operand& a, const Operand& b);
Tensor operator-(const Operand& a);

}  // namespace tt::ops
