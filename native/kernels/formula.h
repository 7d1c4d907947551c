// What the generator makes of an elementwise declaration, for every device.
#pragma once

#include "core/dtype.h"

namespace tt {

// Fills `count` contiguous results. Each input is as many contiguous elements, or one uniform
// value. The result may be one of the inputs.
using Loop = void (*)(void* result, const void* const* inputs, int64 count);

// By computed dtype; null where there is none.
struct Loops {
  Loop of[int(DType::Complex128) + 1];
};

// An operator that `tt.fuse` can apply to registers.
enum class Arithmetic : uint8 { None, Add, Subtract, Multiply, Divide };

struct Formula {
  // How a parameter reaches the formula, whose `T` is the operands' computed type.
  enum class Role : uint8 {
    Operand,  // a T for each element, from a tensor or a Python number
    Mask,     // a bool for each element
    Index,    // an int64 for each element
    Number,   // one T
    Real,     // one double, which the formula sees as `math::Parameter<T>`
    Integer,  // one int64: also a flag or a choice
    Given,    // one int64: whether an optional argument is there. If not, it reads as zero.
  };
  struct Input {
    Role role;
    int position;  // among the operation's arguments
  };
  static constexpr int kMaxInputs = 12;

  const char* name;
  // Includes, and the template `tt::math::scalar_<name><T>` with a parameter for each input.
  const char* source;
  int input_count;
  Input inputs[kMaxInputs];
  int divisor;            // the position of the argument that must hold no integer zero, or -1
  int work;               // roughly what an element costs, in additions
  Arithmetic arithmetic;  // what it does to its first two inputs, where all the others are 1
  const Loops* loops[3];  // by `cpu::Isa`; the baseline's serve where another has none
};

constexpr bool is_uniform(Formula::Role role) { return role >= Formula::Role::Number; }

// The dtype in which an input is handed to the formula, for operands of `dtype`.
constexpr DType dtype_in_formula(Formula::Role role, DType dtype) {
  switch (role) {
    case Formula::Role::Operand:
    case Formula::Role::Number:
      return computed_dtype(dtype);
    case Formula::Role::Mask:
      return DType::Bool;
    case Formula::Role::Real:
      return DType::Float64;
    default:
      return DType::Int64;
  }
}

}  // namespace tt
