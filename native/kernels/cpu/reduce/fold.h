// The vectorised loops that a reduction is assembled from: load, make terms, combine, finish and
// store. Keeping them apart makes their number the sum of the choices instead of the product.
#pragma once

#include "core/dtype.h"
#include "kernels/cpu/isa.h"

namespace tt::cpu {

// Max and Min propagate NaN.
enum class Combine { Add, Multiply, Max, Min };

// What an element x contributes.
enum class Term {
  Itself,
  NanAsZero,
  Scaled,           // x * exponent
  IsNonZero,        // an int64 when added, else a byte
  Magnitude,        // |x|
  Power,            // |x| ^ exponent, but never rounded to zero
  SquaredDistance,  // |x - center| ^ 2; with no center, from zero
  Difference,       // x - center
  ShiftedExp,       // exp(x - center), where an infinite center counts as zero
  MatchPosition,    // x's index along the one reduced dim if it is the center, else a huge one
};

// What becomes of a total, after its division.
enum class Finish {
  Nothing,
  Root,           // total ^ (1 / exponent)
  PlusCenter,     // total + center
  LogPlusCenter,  // log(total) + center, where an infinite center counts as zero
};

// What elements are widened to when they are loaded.
inline constexpr DTypes kWorking = (kInexact - kHalf) | DType::Int64;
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
using StoreLoop = void (*)(void* results, int64 stride, const void* totals, int64 count);

struct TermContext {
  const void* centers;  // one for each total
  bool along_rows;      // whether each row has a total, or each column
  int64 first_position;
  double exponent;
};
// `elements` has a `column_stride` of 1.
using TermLoop = void (*)(void* packed, const FoldBlock& elements, const TermContext& context);
using FinishLoop = void (*)(void* totals, int64 count, Finish finish, const void* centers,
                            double divisor, double exponent);

// Makes NaN of each sum of `terms` powers that has overflowed or underflowed, and says whether any
// total is then NaN.
using RangeLoop = bool (*)(void* totals, int64 count, int64 terms);

TT_DECLARE_PER_ISA(RangeLoop range_loop(DType total);)
// One that changes nothing, and says whether any total is infinite or NaN.
TT_DECLARE_PER_ISA(RangeLoop finiteness_loop(DType total);)
TT_DECLARE_PER_ISA(TermLoop term_loop(Term term, DType element, DType total);)
// One that adds the terms straight to a total for each row, or null if there is none for `term`.
TT_DECLARE_PER_ISA(TermLoop row_sum_loop(Term term, DType element);)
TT_DECLARE_PER_ISA(FinishLoop finish_loop(DType total);)
TT_DECLARE_PER_ISA(FoldLoops fold_loops(Combine combine, DType dtype);)
// `wide` is `working_dtype(dtype)` or, for bytes, uint8.
TT_DECLARE_PER_ISA(LoadLoop load_loop(DType dtype, DType wide);)
TT_DECLARE_PER_ISA(StoreLoop store_loop(DType dtype, DType wide);)

}  // namespace tt::cpu
