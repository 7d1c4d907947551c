// Linear systems, inverses and triangular factors.
#pragma once

#include "composites/linalg/matrices.h"

namespace tt::ops {

// The solution and `info`.
Results solve_system(const Tensor& a, const Tensor& b, bool left, bool check);
Results invert(const Tensor& a, bool check);
Results factor_and_solve(const Tensor& a, const Tensor& b, bool transposed, bool check);
Results solve_gradient(const Tensor& grad, const Tensor& a, const Tensor& solution,
                       const Tensor& columns, const Tensor& pivots, bool transposed, bool a_needed);

Tensor solve_with_triangle(const Tensor& a, const Tensor& b, bool upper, bool left,
                           bool unit = false);
Results triangle_gradient(const Tensor& grad, const Tensor& a, const Tensor& solution, bool upper,
                          bool unit, bool a_needed);

Results packed_lu(const Tensor& a, bool check);
// P, L and U, each of which is empty if it is not asked for.
Results unpacked_lu(const Tensor& factors, const Tensor& pivots, bool with_data, bool with_pivots);
Results lu_triple(const Tensor& a);
Tensor lu_gradient(const Tensor& grad, const Tensor& factors, const Tensor& pivots);
Tensor solve_with_lu(const Tensor& factors, const Tensor& pivots, const Tensor& b, bool left,
                     bool of_adjoint);
Results lu_solve_gradient(const Tensor& grad, const Tensor& factors, const Tensor& pivots,
                          const Tensor& solution, bool transposed, bool factors_needed);
Results without_last(Results results);

Tensor cholesky_gradient(const Tensor& grad, const Tensor& factor, bool upper);
Tensor solve_with_cholesky(const Tensor& b, const Tensor& factor, bool upper);
Results cholesky_solve_gradient(const Tensor& grad, const Tensor& factor, const Tensor& solution,
                                bool upper, bool factor_needed);

Tensor determinant_gradient(const Tensor& grad, const Tensor& a, const Tensor& determinant);
Tensor slogdet_gradient(const Tensor& grad_sign, const Tensor& grad_log, const Tensor& a,
                        const Tensor& direction);

}  // namespace tt::ops
