#pragma once

#include "core/value.h"
#include "kernels/formula.h"

namespace tt {

// Arithmetic on 16-bit floats takes a Python number at float32's precision. A comparison rounds it
// first, so that an element equals the number that it was made from.
inline Scalar number_for(const Value& argument, Formula::Role role, DType dtype,
                         const Tensor& result) {
  if (role == Formula::Role::Given) return !argument.is_none();
  if (argument.is_none()) return 0;
  if (role != Formula::Role::Operand || !kHalf.may_be(dtype) || result.dtype() != DType::Bool) {
    return argument.scalar();
  }
  uint16 rounded;
  argument.scalar().store(dtype, &rounded);
  return Scalar::load(dtype, &rounded);
}

}  // namespace tt
