#include "composites/operators.h"

#include "generated/pointwise/arithmetic.h"

namespace tt::ops {

Tensor operator+(const Operand& a, const Operand& b) { return add(a, b); }
Tensor operator-(const Operand& a, const Operand& b) { return sub(a, b); }
Tensor operator*(const Operand& a, const Operand& b) { return mul(a, b); }
Tensor operator/(const Operand& a, const Operand& b) { return div(a, b); }
Tensor operator-(const Operand& a) { return a.is_tensor() ? neg(a.tensor()) : mul(a, -1); }

}  // namespace tt::ops
