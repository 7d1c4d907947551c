#pragma once

#include "core/numbers.h"
#include "kernels/cpu/isa.h"

namespace tt::cpu {

// Windows that are all alike: window i has `taps` elements, `step` apart, from `i * stride` on.
struct EvenWindows {
  int64 count, stride, taps, step;
};

// For float and double. There are at least two taps, and a NaN wins.
TT_DECLARE_PER_ISA(template <class T>
                   void max_of_even_windows(T* result, const T* input, EvenWindows windows);)

}  // namespace tt::cpu
