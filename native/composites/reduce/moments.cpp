#include "composites/reduce/moments.h"

#include "composites/operators.h"
#include "composites/reduce/reduce.h"
#include "core/modes.h"
#include "generated/creation/convert.h"
#include "generated/norm/normalise.h"
#include "generated/pointwise/choose.h"
#include "generated/pointwise/compare.h"
#include "generated/pointwise/exponential.h"
#include "generated/pointwise/rounding.h"
#include "generated/reduce/moments.h"
#include "generated/reduce/reduce.h"
#include "rules/reduce/reduce.h"

namespace tt::ops {
namespace {

// Zero, in every derivative, where the divisor is.
Tensor quotient_or_zero(const Operand& dividend, const Tensor& divisor) {
  const Tensor is_zero = eq(divisor, 0);
  return where(is_zero, 0, dividend / where(is_zero, 1, divisor));
}

// `factor` is real.
Tensor scaled(const Tensor& input, const Tensor& factor) {
  const Tensor wide = widened(input);
  return wide * to(factor, wide.dtype());
}

// (x - center) / length * grad, in that order: grad / length may be out of range. The last two are
// real, and a length of zero gives zero.
Tensor directions_times(const Tensor& x, const Operand& center, const Tensor& length,
                        const Tensor& grad) {
  const Tensor inverse = quotient_or_zero(1, length);
  if (modes.grad_enabled || kComplex.may_be(x.dtype())) {
    return scaled(scaled(center.is_tensor() ? x - center : x, inverse), grad);
  }
  return standardised_times(x, center, inverse, grad);
}

double inverse_freedom(const Tensor& input, const MaybeDims& dims, double correction) {
  const double freedom = rules::reduced_count(input.shape(), dims) - correction;
  return freedom > 0 ? 1 / freedom : __builtin_inf();
}

}  // namespace

Tensor variance_gradient(const Tensor& grad, const Tensor& input, const MaybeDims& dims,
                         double correction) {
  const double factor = 2 * inverse_freedom(input, dims, correction);
  const Tensor x = widened(input), center = mean(x, dims, true);
  const Tensor scale = to(unreduced(grad, input.shape(), dims), x.dtype());
  if (kComplex.may_be(x.dtype())) return (x - center) * (scale * factor);
  return scaled_difference(x, center, scale, 0, factor);
}

Tensor deviation_gradient(const Tensor& grad, const Tensor& input, const Tensor& result,
                          const MaybeDims& dims, double correction) {
  const auto spread = [&](const Tensor& each) {
    return widened(unreduced(each, input.shape(), dims));
  };
  const Tensor x = widened(input), deviation = spread(result);
  const Tensor share = where(eq(deviation, 0), 0, spread(grad));
  return directions_times(x, mean(x, dims, true), deviation,
                          share * inverse_freedom(input, dims, correction));
}

Tensor norm_gradient(const Tensor& grad, const Tensor& input, const Tensor& result,
                     const MaybeDims& dims, double order) {
  if (order == 0) return Tensor();
  if (__builtin_isinf(order)) {
    // The magnitudes are compared with their own extreme, which rounding cannot have moved.
    const Tensor sizes = abs(input.without_history());
    const Tensor extreme = order > 0 ? amax(sizes, dims, true) : amin(sizes, dims, true);
    return scaled(sgn(input), shared_among_ties(grad, sizes, extreme, dims));
  }
  const Tensor g = widened(unreduced(grad, input.shape(), dims));
  if (order == 1) return scaled(sgn(input), g);
  const Tensor length = widened(unreduced(result, input.shape(), dims));
  if (order == 2) {
    return directions_times(widened(input), 0, length, where(eq(length, 0), 0, g));
  }
  const Tensor shares = quotient_or_zero(widened(abs(input)), length), is_zero = eq(shares, 0);
  return scaled(sgn(input), g * where(is_zero, 0, pow(where(is_zero, 1, shares), order - 1)));
}

Tensor unit_vectors(const Tensor& input, double order, const Ints& dims, double least_norm) {
  const Tensor x = widened(input);
  return x / to(clamp(norm(x, order, dims, true), least_norm), x.dtype());
}

}  // namespace tt::ops
