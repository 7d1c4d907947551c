// The vectorised loops that a reduction is assembled from: load, make terms, combine, store.
// Keeping them apart makes their number the sum of the choices instead of the product.
#pragma once

#include "core/dtype.h"
#include "kernels/cpu/isa.h"

namespace tt::cpu {

// Max and Min propagate NaN.
enum class Combine { Add, Multiply, Max, Min };

// What an element x contributes.
enum class Term {
  Itself,
};

// What elements are widened to when they are loaded.
constexpr DType working_dtype(DType dtype) {
  return kIntegral.may_be(dtype) ? DType::Int64 : computed_dtype(dtype);
}

// A matrix of elements. Strides count elements.
struct FoldBlock {
  const char* data;
  int64 rows, row_stride;
  int64 columns, column_stride;
};

struct FoldLoops {
  void (*start)(void* totals, int64 count);
  // These two need a `column_stride` of 1. One has a total per row, the other per column.
  void (*along_rows)(void* totals, const FoldBlock& terms);
  void (*down_columns)(void* totals, const FoldBlock& terms);
};

using LoadLoop = void (*)(void* packed, const FoldBlock& elements);
using StoreLoop = void (*)(void* results, int64 stride, const void* totals, int64 count,
                           double divisor);

TT_DECLARE_PER_ISA(FoldLoops fold_loops(Combine combine, DType dtype);)
// `wide` is `working_dtype(dtype)` or, for bytes, uint8.
TT_DECLARE_PER_ISA(LoadLoop load_loop(DType dtype, DType wide);)
TT_DECLARE_PER_ISA(StoreLoop store_loop(DType dtype, DType wide);)

}  // namespace tt::cpu
