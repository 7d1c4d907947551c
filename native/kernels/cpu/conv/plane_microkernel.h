// SIMD microkernels for 3 x 3 windows over one channel. They read the input in place, with vectors
// along its rows.
#pragma once

#include "kernels/cpu/gemm/microkernel.h"

namespace tt::cpu {

inline constexpr int kPlaneTaps = 9;

// The window of output (y, x) starts at (top, left) + step * (y, x) in a plane with contiguous
// rows, and holds zeros outside it. The step is 1 or 2, and the outputs are contiguous.
template <class T>
struct PlaneWindows {
  const T* data;
  int64 height, width, row_stride;
  int64 top, left, step;
  int64 rows, columns;
};

template <class T>
struct PlaneMicrokernels {
  void (*correlate)(T* result, const PlaneWindows<T>& windows, const T* weights, T bias);
  // The same with a step of 1, over the plane spread to the even rows and columns of one twice its
  // size. That is the transpose of a step of 2.
  void (*correlate_spread)(T* result, const PlaneWindows<T>& windows, const T* weights, T bias);
  // `sums` has a vector for each tap, whose lanes add up to that weight's gradient.
  void (*accumulate)(T* sums, const PlaneWindows<T>& windows, const T* grad);
};

TT_DECLARE_PER_ISA(template <class T> const PlaneMicrokernels<T>& plane_microkernels();)

}  // namespace tt::cpu
