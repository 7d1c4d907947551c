#include "composites/linalg/solve.h"

#include "composites/operators.h"
#include "composites/values.h"
#include "core/modes.h"
#include "generated/creation/convert.h"
#include "generated/creation/creation.h"
#include "generated/creation/ranges.h"
#include "generated/gemm/matmul.h"
#include "generated/index/index.h"
#include "generated/linalg/eig_svd.h"
#include "generated/linalg/factors.h"
#include "generated/linalg/solve.h"
#include "generated/pointwise/arithmetic.h"
#include "generated/pointwise/choose.h"
#include "generated/pointwise/compare.h"
#include "generated/pointwise/complex_parts.h"
#include "generated/reduce/reduce.h"
#include "generated/reduce/scan.h"
#include "generated/shape/complex_views.h"
#include "generated/shape/diagonals.h"
#include "generated/shape/join.h"
#include "generated/shape/reshape.h"
#include "generated/shape/view.h"
#include "generated/sort/sort.h"
#include "rules/linalg/linalg.h"

namespace tt::ops {
namespace {

Tensor identity_for(const Tensor& a) { return identity_like(a, a.size(-1), a.size(-1)); }

Tensor unit_lower(const Tensor& factors) {
  return tril(factors, -1) + identity_like(factors, factors.size(-2), factors.size(-1));
}

Tensor rows_in_order(const Tensor& matrices, const Tensor& order) {
  return gather(matrices, -2, expand_as(unsqueeze(order, -1), matrices));
}

// The gradient of the matrix of a system, from that of its right side.
Tensor matrix_gradient(const Tensor& grad_b, const Tensor& solution, bool transposed) {
  const Tensor gradient = matmul(neg(grad_b), mH(solution));
  return transposed ? mT(gradient) : gradient;
}

// The gradient of the determinant wherever it is, from the singular values.
Tensor conjugate_cofactors(const Tensor& a) {
  const Results parts = linalg_svd(a);
  const Tensor on_diagonal = to(identity_for(a), DType::Bool);
  const Tensor others = prod(where(on_diagonal, 1, unsqueeze(parts[1], -2)), Ints{-1});
  const Tensor phase = conj_physical(linalg_det(matmul(parts[0], parts[2])));
  return matmul(parts[0] * per_column(others, a), parts[2]) * per_matrix(phase, a);
}

}  // namespace

Results solve_system(const Tensor& a, const Tensor& b, bool left, bool check) {
  const bool vectors = rules::holds_vectors(a.shape(), b.shape());
  const Results found = solved(a, vectors ? unsqueeze(b, -1) : left ? b : mT(b), !left, check);
  const Tensor& x = found[0];
  return {vectors ? select(x, -1, 0) : left ? x : contiguous(mT(x)), found[3]};
}

Results invert(const Tensor& a, bool check) {
  const Results found = solved(a, identity_for(a), false, check);
  return {found[0], found[3]};
}

Results factor_and_solve(const Tensor& a, const Tensor& b, bool transposed, bool check) {
  Results found = lu_by_columns(a, check);
  found.insert(0, lu_substituted(mT(found[0]), found[1], b, transposed));
  return found;
}

Results solve_gradient(const Tensor& grad, const Tensor& a, const Tensor& solution,
                       const Tensor& columns, const Tensor& pivots, bool transposed,
                       bool a_needed) {
  // The saved factors have no history, so they serve only the last derivative.
  const Tensor sides = conj_physical(grad);
  const Tensor grad_b =
      conj_physical(is_differentiated(a) ? solved(a, sides, !transposed, false)[0]
                                         : lu_substituted(mT(columns), pivots, sides, !transposed));
  return {a_needed ? matrix_gradient(grad_b, solution, transposed) : Tensor(), grad_b};
}

Tensor solve_with_triangle(const Tensor& a, const Tensor& b, bool upper, bool left, bool unit) {
  if (left) return substituted(a, b, upper, unit);
  return contiguous(mT(substituted(mT(a), mT(b), !upper, unit)));
}

Results triangle_gradient(const Tensor& grad, const Tensor& a, const Tensor& solution, bool upper,
                          bool unit, bool a_needed) {
  const Tensor grad_b = substituted(mH(a), grad, !upper, unit);
  if (!a_needed) return {Tensor(), grad_b};
  const Tensor whole = matrix_gradient(grad_b, solution, false);
  return {upper ? triu(whole, unit) : tril(whole, -unit), grad_b};
}

Results packed_lu(const Tensor& a, bool check) {
  Results found = lu_by_columns(a, check);
  found[0] = contiguous(mT(found[0]));
  return found;
}

Results unpacked_lu(const Tensor& factors, const Tensor& pivots, bool with_data, bool with_pivots) {
  Results parts;
  for (int i = 0; i < 3; ++i) parts.push_back(new_empty(factors, {0}));
  const int64 m = factors.size(-2), k = m < factors.size(-1) ? m : factors.size(-1);
  if (with_pivots) {
    const Tensor rows = arange(m, std::nullopt, std::nullopt, std::nullopt, factors.device());
    parts[0] = to(eq(unsqueeze(rows, -1), unsqueeze(row_order(pivots, m), -2)), factors.dtype());
  }
  if (with_data) {
    parts[1] = unit_lower(first_columns(factors, k));
    parts[2] = triu(first_rows(factors, k));
  }
  return parts;
}

Results lu_triple(const Tensor& a) {
  const Results packed = linalg_lu_factor_ex(a);
  return unpacked_lu(packed[0], packed[1], true, true);
}

Tensor lu_gradient(const Tensor& grad, const Tensor& factors, const Tensor& pivots) {
  const int64 m = factors.size(-2), n = factors.size(-1), k = m < n ? m : n;
  const Tensor square = first_rows(first_columns(factors, k), k);
  const Tensor lh = mH(unit_lower(square)), uh = mH(triu(square));
  Tensor grad_l = first_rows(first_columns(grad, k), k), grad_u = grad_l, rest;
  // What lies beside or below the square was found from it by substitution.
  if (m < n) {
    rest = solve_with_triangle(lh, narrow(grad, -1, k, n - k), true, true);
    grad_l = grad_l - matmul(rest, mH(narrow(factors, -1, k, n - k)));
  } else if (m > n) {
    rest = solve_with_triangle(uh, narrow(grad, -2, k, m - k), false, false);
    grad_u = grad_u - matmul(mH(narrow(factors, -2, k, m - k)), rest);
  }
  Tensor gradient = tril(matmul(lh, grad_l), -1) + triu(matmul(grad_u, uh));
  gradient = solve_with_triangle(uh, solve_with_triangle(lh, gradient, true, true), false, false);
  if (rest) gradient = cat({gradient, rest}, m < n ? -1 : -2);
  return rows_in_order(gradient, argsort(row_order(pivots, m)));
}

Tensor solve_with_lu(const Tensor& factors, const Tensor& pivots, const Tensor& b, bool left,
                     bool of_adjoint) {
  const auto turned = [&](const Tensor& x) {
    const Tensor upright = left ? x : mT(x);
    return of_adjoint ? conj_physical(upright) : upright;
  };
  return contiguous(turned(lu_substituted(factors, pivots, turned(b), left == of_adjoint)));
}

Results lu_solve_gradient(const Tensor& grad, const Tensor& factors, const Tensor& pivots,
                          const Tensor& solution, bool transposed, bool factors_needed) {
  const Tensor grad_b =
      conj_physical(lu_substituted(factors, pivots, conj_physical(grad), !transposed));
  if (!factors_needed) return {Tensor(), grad_b};
  const Tensor of_product = rows_in_order(matrix_gradient(grad_b, solution, transposed),
                                          row_order(pivots, factors.size(-1)));
  return {tril(matmul(of_product, mH(triu(factors))), -1) +
              triu(matmul(mH(unit_lower(factors)), of_product)),
          grad_b};
}

Results without_last(Results results) {
  results.pop_back();
  return results;
}

Tensor cholesky_gradient(const Tensor& grad, const Tensor& factor, bool upper) {
  const Tensor l = upper ? mH(factor) : factor, lh = mH(l);
  const Tensor half = tril(matmul(lh, upper ? mH(grad) : grad)) * 0.5;
  const Tensor inner = solve_with_triangle(lh, half + mH(tril(half, -1)), true, true);
  return solve_with_triangle(l, inner, false, false);
}

Tensor solve_with_cholesky(const Tensor& b, const Tensor& factor, bool upper) {
  const Tensor other = mH(factor);
  return substituted(upper ? factor : other, substituted(upper ? other : factor, b, false, false),
                     true, false);
}

Results cholesky_solve_gradient(const Tensor& grad, const Tensor& factor, const Tensor& solution,
                                bool upper, bool factor_needed) {
  const Tensor grad_b = cholesky_solve(grad, factor, upper);
  if (!factor_needed) return {grad_b, Tensor()};
  const Tensor half = matrix_gradient(grad_b, solution, false), both = half + mH(half);
  return {grad_b, upper ? matmul(factor, both) : matmul(both, factor)};
}

Tensor determinant_gradient(const Tensor& grad, const Tensor& a, const Tensor& determinant) {
  if (a.numel() == 0) return Tensor();
  const auto by_inverse = [&](const Tensor& inverse) {
    return per_matrix(grad * conj_physical(determinant), a) * mH(inverse);
  };
  const Results inverted = invert(a, false);
  if (a.device() == Device::Meta || value_of(any(ne(inverted[1], 0))).is(0)) {
    return by_inverse(inverted[0]);
  }
  // Each formula gets a harmless matrix in place of those that are for the other.
  const Tensor singular = unsqueeze(unsqueeze(ne(inverted[1], 0), -1), -1);
  const Tensor identity = identity_for(a), finite = where(isfinite(a), a, 0);
  return where(singular,
               per_matrix(grad, a) * conjugate_cofactors(where(singular, finite, identity)),
               by_inverse(invert(where(singular, identity, a), false)[0]));
}

Tensor slogdet_gradient(const Tensor& grad_sign, const Tensor& grad_log, const Tensor& a,
                        const Tensor& direction) {
  const Tensor factor = kComplex.may_be(a.dtype())
                            ? complex(grad_log, imag_view(grad_sign * conj_physical(direction)))
                            : grad_log;
  return per_matrix(factor, a) * mH(invert(a, false)[0]);
}

}  // namespace tt::ops
