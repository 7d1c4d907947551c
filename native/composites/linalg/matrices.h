// Small helpers of the composites of linear algebra.
#pragma once

#include "core/value.h"

namespace tt::ops {

// One matrix, with the dtype and device of `like`.
Tensor identity_like(const Tensor& like, int64 rows, int64 columns);
// Vectors that scale the columns or the rows of matrices of the dtype of `like`.
Tensor per_column(const Tensor& vectors, const Tensor& like);
Tensor per_row(const Tensor& vectors, const Tensor& like);
// Likewise, a number for each matrix.
Tensor per_matrix(const Tensor& numbers, const Tensor& like);
Tensor diagonals_of(const Tensor& matrices);
Tensor first_rows(const Tensor& matrices, int64 count);
Tensor first_columns(const Tensor& matrices, int64 count);
// Whether an operation on it would be recorded.
bool is_differentiated(const Tensor& tensor);

// The default `rtol` of ranks and pseudoinverses.
double rank_tolerance(const Tensor& matrices);

}  // namespace tt::ops
