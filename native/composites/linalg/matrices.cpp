#include "composites/linalg/matrices.h"

#include "core/modes.h"
#include "generated/creation/convert.h"
#include "generated/shape/diagonals.h"
#include "generated/shape/reshape.h"
#include "generated/shape/view.h"

namespace tt::ops {

Tensor identity_like(const Tensor& like, int64 rows, int64 columns) {
  return eye(rows, columns, std::nullopt, like.dtype(), std::nullopt, like.device());
}

Tensor per_column(const Tensor& vectors, const Tensor& like) {
  return unsqueeze(to(vectors, like.dtype()), -2);
}

Tensor per_row(const Tensor& vectors, const Tensor& like) {
  return unsqueeze(to(vectors, like.dtype()), -1);
}

Tensor per_matrix(const Tensor& numbers, const Tensor& like) {
  return per_row(unsqueeze(numbers, -1), like);
}

Tensor diagonals_of(const Tensor& matrices) { return diagonal(matrices, 0, -2, -1); }

Tensor first_rows(const Tensor& matrices, int64 count) {
  return count == matrices.size(-2) ? matrices : narrow(matrices, -2, 0, count);
}

Tensor first_columns(const Tensor& matrices, int64 count) {
  return count == matrices.size(-1) ? matrices : narrow(matrices, -1, 0, count);
}

bool is_differentiated(const Tensor& tensor) {
  return modes.grad_enabled && tensor.requires_grad();
}

double rank_tolerance(const Tensor& matrices) {
  const bool single = matrices.dtype() == DType::Float32 || matrices.dtype() == DType::Complex64;
  const int64 rows = matrices.size(-2), columns = matrices.size(-1);
  return (single ? __FLT_EPSILON__ : __DBL_EPSILON__) * (rows < columns ? columns : rows);
}

}  // namespace tt::ops
