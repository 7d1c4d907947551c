#include "composites/pointwise/special.h"

#include "composites/creation/convert.h"
#include "composites/operators.h"
#include "composites/pointwise/pointwise.h"
#include "composites/reduce/reduce.h"
#include "core/modes.h"
#include "generated/pointwise/bitwise.h"
#include "generated/pointwise/choose.h"
#include "generated/pointwise/compare.h"
#include "generated/pointwise/erf_gamma.h"
#include "generated/pointwise/exponential.h"
#include "generated/pointwise/rounding.h"
#include "generated/pointwise/special.h"
#include "generated/pointwise/trigonometry.h"

// Terms that cancel are widened first, and the engine rounds the gradient to its input's dtype.
// What `where` will not choose is computed from a harmless value, or its own gradient would be NaN.
namespace tt::ops {

using math::kPi;
constexpr double kRootTwoPi = 2.50662827463100050242;

Tensor no_derivative(const char* function, const char* parameter) {
  fail(ErrorKind::Gradient, function, " has no derivative by '", parameter,
       "'; detach() that argument");
}

Tensor bessel_i_gradient(const Tensor& grad, const Tensor& input, int order, bool scaled) {
  const Tensor x = widened(input);
  const auto first = [&](const Tensor& at) { return scaled ? i1e(at) : i1(at); };
  const auto zeroth = [&](const Tensor& at) { return scaled ? i0e(at) : i0(at); };
  if (order == 0) return widened(grad) * (scaled ? first(x) - sign(x) * zeroth(x) : first(x));
  const Tensor tiny = lt(abs(x), 1e-20), safe = where(tiny, 1, x), value = first(safe);
  const Tensor slope = zeroth(safe) - value / safe;
  return widened(grad) * where(tiny, 0.5, scaled ? slope - sign(safe) * value : slope);
}

// Far out the two terms of 2x erfcx(x) - 2 / sqrt(pi) cancel, so the asymptotic series takes over.
Tensor erfcx_gradient(const Tensor& grad, const Tensor& input) {
  if (!modes.grad_enabled && input.dtype() != DType::Float64) {
    const Tensor x = widened(input);
    return through_erfcx(x, erfcx(x), widened(grad));
  }
  const Tensor x = converted(input, {.device = input.device(), .dtype = DType::Float64});
  const Tensor far = gt(x, 100), near = where(far, 0, x), t = 0.5 / where(far, x * x, 1);
  const Tensor series = t * (1 - 3 * t * (1 - 5 * t * (1 - 7 * t * (1 - 9 * t))));
  const Tensor slope =
      where(far, series * -kTwoOverRootPi, 2 * near * erfcx(near) - kTwoOverRootPi);
  return grad * converted(slope, grad.type());
}

Tensor normal_density_times(const Tensor& grad, const Tensor& input) {
  const Tensor x = widened(input);
  return widened(grad) * exp(x * x * -0.5) / kRootTwoPi;
}

Tensor ndtri_gradient(const Tensor& grad, const Tensor& quantile) {
  const Tensor x = widened(quantile);
  return widened(grad) * exp(x * x * 0.5) * kRootTwoPi;
}

// The density over the distribution function, whose common factor underflows on the left.
Tensor log_ndtr_gradient(const Tensor& grad, const Tensor& input) {
  const Tensor x = widened(input), left = lt(x, 0), distance = where(left, -x, x);
  const Tensor ratio = where(left, 2 / erfcx(distance * 0.70710678118654752440),
                             exp(distance * distance * -0.5) / ndtr(distance));
  return widened(grad) * ratio / kRootTwoPi;
}

Tensor gamma_density_times(const Tensor& grad, const Tensor& shape, const Tensor& point) {
  const TensorType wide{.device = grad.device(), .dtype = DType::Float64};
  const Tensor a = converted(shape, wide), x = converted(point, wide);
  return grad * converted(exp(xlogy(a - 1, x) - x - lgamma(a)), grad.type());
}

Tensor logit_gradient(const Tensor& grad, const Tensor& input, std::optional<double> eps) {
  const bool clamped = eps && *eps >= 0;
  const double margin = clamped ? *eps : 0;
  if (!modes.grad_enabled) {
    return through_logit(input, grad, margin, clamped ? 0 : __builtin_nan(""));
  }
  const Tensor x = widened(input), outside = logical_or(lt(x, margin), gt(x, 1 - margin));
  const Tensor safe = where(outside, 0.5, x);
  return where(outside, clamped ? 0 : __builtin_nan(""), widened(grad) / (safe * (1 - safe)));
}

// Near zero the two terms of (cos(pi x) - sinc(x)) / x cancel, so Taylor's series takes over.
Tensor sinc_gradient(const Tensor& grad, const Tensor& input) {
  const Tensor x = widened(input), near = lt(abs(x), 0.1);
  const Tensor small = where(near, x, 0), large = where(near, 1, x);
  const Tensor t = small * small * (kPi * kPi);
  Tensor series = 1 - t / 130;
  for (int divisor : {88, 54, 28, 10}) series = 1 - t / divisor * series;
  const Tensor slope =
      where(near, small * series * (-kPi * kPi / 3), (cos(large * kPi) - sinc(large)) / large);
  return times_conj(widened(grad), slope);
}

Tensor logarithm_factor_gradient(const Tensor& grad, const Operand& x, const Operand& y,
                                 int shift) {
  const Tensor masked = logical_and(eq(x, 0), le(as_tensor_like(y, grad), -shift));
  return where(masked, 0, shift ? xlog1py(grad, y) : xlogy(grad, y));
}

}  // namespace tt::ops
