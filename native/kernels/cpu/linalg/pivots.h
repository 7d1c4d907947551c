// LAPACK's pivots, which count rows from 1, for the LU and LDL factorisations.
#pragma once

#include "kernels/cpu/linalg/matrices.h"

namespace tt::cpu {

inline constexpr char kSingular[] = "is singular: pivot # is zero";

// The row, from 0, that a pivot names. Users may pass any pivots.
inline int64 pivot_row(int64 pivot, int64 rows) {
  require(pivot >= 1 && pivot <= rows, ErrorKind::Value, "pivots must be from 1 to ", rows,
          ", not ", pivot);
  return pivot - 1;
}

inline int64 pivot_at(const UntypedMatrix& pivots, int64 i) {
  return pivots.item_size == 4 ? pivots.at<int32>(i, 0) : pivots.at<int64>(i, 0);
}

}  // namespace tt::cpu
