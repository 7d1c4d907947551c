// The LU factorisation, determinants and triangular solves. Pivots and `info` are LAPACK's.
#pragma once

#include "core/tensor.h"

namespace tt::cpu {

// `columns` gets the transpose of the packed factors, which is how LAPACK lays them out.
void factor_lu(const Tensor& columns, const Tensor& pivots, const Tensor& info, const Tensor& input,
               bool check);
// Either `determinant`, or the other two.
void determinants(const Tensor& determinant, const Tensor& sign, const Tensor& log_magnitude,
                  const Tensor& input);

// Which row of the matrix each row of its factors came from.
void order_of_rows(const Tensor& result, const Tensor& pivots);

void substitute_triangle(const Tensor& result, const Tensor& triangle, const Tensor& sides,
                         bool upper, bool unit);
void substitute_lu(const Tensor& result, const Tensor& factors, const Tensor& pivots,
                   const Tensor& sides, bool transposed);

}  // namespace tt::cpu
