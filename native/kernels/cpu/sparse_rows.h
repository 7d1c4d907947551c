// The product of a sparse matrix, as lists of rows, columns and values, and a dense one.
#pragma once

#include "core/numbers.h"
#include "kernels/cpu/isa.h"

namespace tt {
class Tensor;
}

namespace tt::cpu {

// All are contiguous, and the values are float32 or float64. Only rows in order are shared among
// threads.
void sum_weighted_rows(const Tensor& result, const Tensor& rows, const Tensor& columns,
                       const Tensor& values, const Tensor& dense, bool rows_in_order);

// Entries whose rows are in [first_row, end_row).
struct WeightedRows {
  void* result;
  const int64 *rows, *columns;
  const void *values, *dense;
  int64 begin, end, first_row, end_row, depth, width;
  bool is_double;
};

// Adds to the result. False if an index is out of range, as after a write behind our back.
TT_DECLARE_PER_ISA(bool add_weighted_rows(const WeightedRows& work);)

}  // namespace tt::cpu
