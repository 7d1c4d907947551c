// LU for batches of small real matrices, one in each SIMD lane. Every number is rounded as in
// small_matrices.h, so no result depends on the batch.
#pragma once

#include "core/numbers.h"
#include "kernels/cpu/isa.h"

namespace tt::cpu {

inline constexpr int kSmallSide = 16, kGroupSize = 16;

struct MatrixGroup {
  int count, rows, columns, item_size;
  int64 row_stride, column_stride;
  char* data[kGroupSize];
};

// For each matrix, the row of the input that each row of its factors came from.
using RowOrders = uint8[kGroupSize][kSmallSide];

TT_DECLARE_PER_ISA(
    // Each matrix's pivots follow those of the one before.
    void factor_group(const MatrixGroup& factors, const MatrixGroup& inputs, int* pivots,
                      int* info);
    void solve_group(const MatrixGroup& solutions, const MatrixGroup& factors,
                     const RowOrders& orders, const MatrixGroup& sides, bool transposed);)

}  // namespace tt::cpu
