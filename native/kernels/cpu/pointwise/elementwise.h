#pragma once

#include "core/value.h"

namespace tt {
// Generated for each elementwise declaration, as `tt::formulas::<name>`.
struct Formula;
}  // namespace tt

namespace tt::cpu {

// `dtype` is the one that the operands agree on. The result may have any strides, and either has
// the very elements of an operand or overlaps none.
void elementwise(const Formula& formula, DType dtype, const Tensor& result,
                 const Arguments& arguments);

}  // namespace tt::cpu
