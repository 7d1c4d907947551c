// Products of a few rows by a matrix of 16-bit floats, which is read where it lies and widened in
// registers. Such a product takes as long as reading the matrix does. Sums are kept in float32.
#pragma once

#include "kernels/cpu/gemm/microkernel.h"

namespace tt::cpu {

// The kernels work on runs of this many elements, or of a divisor of it.
inline constexpr int64 kHalfRun = 32;

// For Half and BFloat16. An element of the result does not depend on how the columns are divided
// among calls. Neither kernel uses threads.
TT_DECLARE_PER_ISA(template <class E> struct HalfMicrokernels {
  // The columns of b are contiguous. `room` holds the rows of a, each padded to whole runs.
  static void dots(const Product<E>& product, float* room);
  // The rows of b are contiguous. `room` holds the rows of c, each padded to whole runs.
  static void stream(const Product<E>& product, float* room);
};)

}  // namespace tt::cpu
