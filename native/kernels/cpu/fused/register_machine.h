// Runs several sums, differences, products and quotients on elements that stay in SIMD registers.
// Each is rounded as it would be alone.
#pragma once

#include "core/dtype.h"
#include "kernels/cpu/isa.h"

namespace tt::cpu {

// The machine has an accumulator and one more register, each a group of vectors.
struct Instruction {
  enum class Action : uint8 {
    Load,
    Add,
    Subtract,
    SubtractFrom,
    Multiply,
    Divide,
    DivideInto,
    Store,
  };
  enum class Place : uint8 { Elements, Number, Register };

  static constexpr uint8 code_of(Action action, Place place) {
    return 3 * int(action) + int(place);
  }

  uint8 code;
  uint8 pointer;  // which of the pointers gives the place
};

// The number of elements must be a multiple of this.
inline constexpr int64 kMachineTile = 128;

using RegisterMachine = void (*)(const Instruction* first, const Instruction* last,
                                 const void* const* pointers, int64 begin, int64 end);

// For float32 or float64.
TT_DECLARE_PER_ISA(RegisterMachine register_machine(DType dtype);)

}  // namespace tt::cpu
