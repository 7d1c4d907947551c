// Several elementwise loops, run one after another on each block of elements while it is in the
// L1 cache. They are the very loops that run singly, or exactly rounded arithmetic, so the values
// are the same.
#pragma once

#include "core/tensor.h"
#include "kernels/formula.h"

namespace tt::cpu {

class FusedPass {
 public:
  // Where a loop finds an input, or leaves its result.
  struct Value {
    enum class Kind : uint8 {
      Computed,  // with a tensor only while something else wants it
      Read,      // from a tensor that existed before
      Repeated,  // `number`, for every element
      Uniform,   // `number`, once
    };
    Kind kind;
    DType dtype;
    Tensor tensor;
    Complex<double> number;  // its bytes, whatever the dtype
  };

  // Whether another step with that many inputs, and the casts around it, fits.
  bool has_room_for(int inputs) const;
  // These give the index of a value.
  int add(Value value);
  int add_step(Loop loop, DType dtype, const int* inputs, int count, int64 work,
               Arithmetic arithmetic = Arithmetic::None);
  int cast(int value, DType dtype);

  // Fills the computed values that have tensors, which must be contiguous and of one shape.
  void run() const;

  struct Step {
    Loop loop;
    Arithmetic arithmetic;
    int first;  // where its result, and then its inputs, are in `operands`
  };
  SmallVector<Value, 16> values;
  SmallVector<Step, 16> steps;
  SmallVector<int, 64> operands;  // indices of values

 private:
  struct Layout;
  static void run_blocks(void* result, const void* const* inputs, int64 count);
  static void run_in_registers(const Layout& layout);

  int64 work_ = 0;
};

}  // namespace tt::cpu
