#include "composites/linalg/eig_svd.h"

#include "composites/linalg/solve.h"
#include "composites/operators.h"
#include "composites/values.h"
#include "generated/creation/convert.h"
#include "generated/creation/creation.h"
#include "generated/gemm/matmul.h"
#include "generated/linalg/eig_svd.h"
#include "generated/linalg/factors.h"
#include "generated/pointwise/arithmetic.h"
#include "generated/pointwise/choose.h"
#include "generated/pointwise/compare.h"
#include "generated/pointwise/complex_parts.h"
#include "generated/pointwise/rounding.h"
#include "generated/reduce/reduce.h"
#include "generated/shape/complex_views.h"
#include "generated/shape/diagonals.h"
#include "generated/shape/join.h"
#include "generated/shape/reshape.h"
#include "generated/shape/view.h"
#include "rules/linalg/linalg.h"

namespace tt::ops {
namespace {

// Zero over zero is zero: vectors that the loss does not use may belong to equal values.
Tensor unless_unused(const Tensor& dividend, const Tensor& divisor) {
  return dividend / where(eq(dividend, 0), where(eq(divisor, 0), 1, divisor), divisor);
}

// Element (i, j) over `values[j] - values[i]`, and `diagonal` on the diagonal.
Tensor over_gaps(const Tensor& matrices, const Tensor& values, const Tensor& diagonal) {
  const Tensor identity = identity_like(matrices, matrices.size(-1), matrices.size(-1));
  const Tensor gaps = per_column(values, matrices) - per_row(values, matrices) + identity;
  return where(to(identity, DType::Bool), per_column(diagonal, matrices),
               unless_unused(matrices, gaps));
}

Tensor skew_part(const Tensor& matrices) { return matrices - mH(matrices); }

// `turn` is how fast the loss changes as each complex vector's phase does.
void require_no_phase(const Tensor& turn, const Tensor& grad_vectors) {
  if (!kComplex.may_be(turn.dtype()) || turn.device() == Device::Meta || turn.numel() == 0) return;
  const Tensor rounding = 0.01 * (1 + amax(abs(detach(grad_vectors))));
  require(value_of(any(gt(abs(imag_view(detach(turn))), rounding))).is(0), ErrorKind::Gradient,
          "the loss depends on the phase of complex singular vectors or eigenvectors, which is "
          "arbitrary");
}

}  // namespace

Tensor qr_gradient(const Tensor& grad_q, const Tensor& grad_r, const Tensor& a, const Tensor& q,
                   const Tensor& r, const std::string& mode) {
  const int64 m = a.size(-2), n = a.size(-1);
  if (mode == "r") {
    const Results both = linalg_qr(a);
    return qr_gradient(zeros_like(both[0]), grad_r, a, both[0], both[1], "reduced");
  }
  require(mode == "reduced" || m <= n, ErrorKind::Gradient,
          "qr with mode='complete' has no gradient for more rows than columns");
  const Tensor mixed = matmul(grad_r, mH(r)) - matmul(mH(q), grad_q);
  const Tensor halved = 1 - identity_like(a, r.size(-2), r.size(-2)) * 0.5;
  if (m >= n) {
    const Tensor upper = triu(mixed) * halved;
    return solve_with_triangle(mH(r), matmul(q, upper + mH(upper)) + grad_q, false, false);
  }
  const Tensor turn = matmul(q, tril(skew_part(neg(mixed))) * halved);
  const Tensor square = solve_with_triangle(mH(first_columns(r, m)), turn, false, false);
  return cat({square, zeros_like(narrow(a, -1, m, n - m))}, -1) + matmul(q, grad_r);
}

Tensor eigh_gradient(const Tensor& grad_values, const Tensor& grad_vectors, const Tensor& values,
                     const Tensor& vectors) {
  const Tensor vh = mH(vectors), turn = matmul(vh, grad_vectors);
  require_no_phase(diagonals_of(turn), grad_vectors);
  return matmul(matmul(vectors, over_gaps(skew_part(turn) * 0.5, values, grad_values)), vh);
}

Tensor eig_gradient(const Tensor& grad_values, const Tensor& grad_vectors, const Tensor& values,
                    const Tensor& vectors) {
  const Tensor vh = mH(vectors), turn = matmul(vh, grad_vectors);
  require_no_phase(diagonals_of(turn), grad_vectors);
  // The vectors keep their unit length.
  const Tensor stretch = matmul(vh, vectors * per_column(real_view(diagonals_of(turn)), vectors));
  const Tensor inner = over_gaps(turn - stretch, conj_physical(values), grad_values);
  return solve_system(vh, matmul(inner, vh), true, false)[0];
}

Tensor svd_gradient(const Results& grads, const Tensor& full_u, const Tensor& values,
                    const Tensor& full_vh) {
  const int64 k = values.size(-1);
  const Tensor u = first_columns(full_u, k), v = mH(first_rows(full_vh, k));
  const Tensor grad_u = first_columns(grads[0], k), grad_v = mH(first_rows(grads[2], k));
  const Tensor along_u = matmul(mH(u), grad_u), along_v = matmul(mH(v), grad_v);
  const Tensor turn_u = skew_part(along_u), turn_v = skew_part(along_v);
  const Tensor across = per_column(values, u), down = per_row(values, u);
  Tensor diagonal = to(grads[1], u.dtype());
  if (kComplex.may_be(u.dtype())) {
    require_no_phase(diagonals_of(along_u + along_v), grad_u);
    diagonal = diagonal + unless_unused(diagonals_of(turn_u), to(values * 2, u.dtype()));
  }
  const Tensor inner =
      over_gaps(unless_unused(turn_u * across + down * turn_v, across + down), values, diagonal);
  // The vectors on the longer side may also leave the space that they span.
  const auto leaving = [&](const Tensor& grad, const Tensor& basis, const Tensor& along) {
    return unless_unused(grad - matmul(basis, along), across);
  };
  if (v.size(-2) > k) return matmul(u, matmul(inner, mH(v)) + mH(leaving(grad_v, v, along_v)));
  const Tensor left = matmul(u, inner);
  return matmul(u.size(-2) > k ? left + leaving(grad_u, u, along_u) : left, mH(v));
}

Tensor eigvalsh_gradient(const Tensor& grad, const Tensor& a, const std::string& part) {
  const Tensor vectors = linalg_eigh(a, part)[1];
  return matmul(vectors * per_column(grad, a), mH(vectors));
}

Tensor svdvals_gradient(const Tensor& grad, const Tensor& a) {
  const Results parts = linalg_svd(a, false);
  return matmul(parts[0] * per_column(grad, a), parts[2]);
}

Tensor pseudoinverse_gradient(const Tensor& grad, const Tensor& a, const Tensor& inverse) {
  // No square of the longer side is ever formed.
  if (a.size(-2) < a.size(-1)) return mH(pseudoinverse_gradient(mH(grad), mH(a), mH(inverse)));
  const Tensor back = mH(inverse), small = matmul(grad, back), turned = mH(small);
  return matmul(mH(grad) - matmul(a, turned), matmul(inverse, back)) +
         matmul(back, turned - matmul(turned, matmul(inverse, a)) - small);
}

Results least_squares(const Tensor& a, const Tensor& b, std::optional<double> rcond,
                      const std::string& driver) {
  const bool vectors = rules::holds_vectors(a.shape(), b.shape());
  const bool by_svd = driver == "gelsd" || driver == "gelss";
  const Tensor sides = vectors ? unsqueeze(b, -1) : b;
  const Results fit = fitted_solution(a, sides, rcond.value_or(rank_tolerance(a)), driver);
  const int64 n = a.size(-1);
  // Even with no elements they have a gradient, as their type says.
  Tensor residuals = real_view(narrow(flatten(fit[0]), 0, 0, 0));
  if (a.size(-2) > n && (driver == "gels" || (by_svd && value_of(all(eq(fit[1], n))).is(1)))) {
    const Tensor misses = matmul(a, fit[0]) - sides;
    residuals = sum(real_view(misses * conj_physical(misses)), Ints{-2});
  }
  return {vectors ? select(fit[0], -1, 0) : fit[0], residuals,
          driver == "gels" ? new_empty(fit[1], {0}) : fit[1],
          by_svd ? fit[2] : new_empty(fit[2], {0})};
}

Results least_squares_gradient(const Tensor& grad, const Tensor& a, const Tensor& b, double rcond,
                               bool a_needed) {
  const Tensor inverse = linalg_pinv(a, Operand(), rcond);
  return {a_needed ? pseudoinverse_gradient(matmul(grad, mH(b)), a, inverse) : Tensor(),
          matmul(mH(inverse), grad)};
}

}  // namespace tt::ops
