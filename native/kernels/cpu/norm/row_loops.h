// The vectorised loops of softmax and layer normalisation, for float and double.
#pragma once

#include "core/numbers.h"
#include "kernels/cpu/isa.h"

namespace tt::cpu {

// Contiguous rows, one after the other.
struct Rows {
  int64 count, length;
};

// Rows that lie side by side, each with `stride` between its elements.
struct Columns {
  static constexpr int64 kMost = 512;
  int64 count, length, stride;
};

template <class T>
struct RowNormalisation {
  const T* weight;
  T eps;
  bool centered;
};

TT_DECLARE_PER_ISA(template <class T> struct SoftmaxLoops {
  // `scales`, if given, multiply each row of a plain softmax.
  static void rows(T * result, const T* input, Rows rows, bool log, const T* scales);
  static void columns(T * result, const T* input, Columns columns, bool log);
  static void rows_backward(T * result, const T* grad, const T* output, Rows rows, bool log);
  static void columns_backward(T * result, const T* grad, const T* output, Columns columns,
                               bool log);
};)

TT_DECLARE_PER_ISA(template <class T> struct NormaliseLoops {
  static void rows(T * result, const T* input, Rows rows, RowNormalisation<T> how, const T* bias);
  // Adds to `sums`, which holds the gradient of the weight and then that of the bias.
  static void rows_backward(T * result, T * sums, const T* grad, const T* input, Rows rows,
                            RowNormalisation<T> how);
  // For each row, the sums of `grad * (input - mean) * scale` and of `grad`.
  static void row_sums(T * weighted, T * plain, const T* grad, const T* input, Rows rows,
                       const T* means, const T* scales);
};)

}  // namespace tt::cpu
