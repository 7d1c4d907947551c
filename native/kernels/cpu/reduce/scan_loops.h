// Running sums and products in SIMD, for float, double and int64. Floats accumulate in double.
#pragma once

#include "core/numbers.h"
#include "kernels/cpu/isa.h"

namespace tt::cpu {

// Columns that lie side by side. The stride, from one step to the next, may be negative.
struct ScanColumns {
  static constexpr int64 kMost = 1024;
  int64 count, length, stride;
};

TT_DECLARE_PER_ISA(template <class T> void scan_columns(T* result, const T* input,
                                                        ScanColumns columns, bool multiplies);)

}  // namespace tt::cpu
