// The loops of p-norm distances, for float and double.
#pragma once

#include "kernels/cpu/gemm/microkernel.h"

namespace tt::cpu {

// The points that are measured from another one at once.
inline constexpr int kPointsAtOnce = 32;

TT_DECLARE_PER_ISA(template <class T> struct DistanceLoops {
  // From `point` to `count` others, whose coordinates lie in rows of `kPointsAtOnce`.
  static void measure(T * result, const T* point, const T* others, int64 count, int64 features,
                      T p);
  // The gradient by `point` of its `distances` to `count` others, whose rows are contiguous. Those
  // and their `grads` are single rows.
  static void pull(T * result, const T* point, Matrix<const T> others, int64 count, int64 features,
                   Matrix<const T> grads, Matrix<const T> distances, T p);
};)

}  // namespace tt::cpu
