// The product of a sparse matrix, as lists of rows, columns and values, and a dense one.
#pragma once

#include "core/numbers.h"
#include "kernels/cpu/isa.h"

namespace tt {
class Tensor;
}

namespace tt::cpu {

// All are contiguous, and the values are float32 or float64. Only rows in order are shared among
// threads. `compressed` may be absent.
void sum_weighted_rows(const Tensor& result, const Tensor& rows, const Tensor& columns,
                       const Tensor& values, const Tensor& dense, bool rows_in_order,
                       const Tensor& compressed);
// Rows in order and their columns, in a quarter of the bytes: as int32, where each row starts,
// where the last ends, and then the columns. Absent where that does not fit, or does not pay.
Tensor compressed_rows(const Tensor& indices, int64 height, int64 depth);

// The entries [begin, end), whose rows are in [first_row, end_row).
struct WeightedRows {
  void* result;
  const int64 *rows, *columns;
  const int32 *starts, *short_columns;  // the compressed form, if there is one
  const void *values, *dense;
  int64 begin, end, first_row, end_row, depth, width;
  bool is_double;
};

// Without `starts` it adds to the result, and is false if an index is out of range.
TT_DECLARE_PER_ISA(bool sum_rows(const WeightedRows& work);)

}  // namespace tt::cpu
