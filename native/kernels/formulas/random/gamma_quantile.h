// How a gamma draw moves with its shape parameter while its quantile stays: the draw's gradient.
#pragma once

#include "kernels/formulas/pointwise/gamma.h"

namespace tt::math {

// -(dP/dalpha) / (dP/dx) for the regularised incomplete gamma function P, from its power series.
TT_OUTLINE double gamma_draw_slope(double alpha, double x) {
  if (!isfinite(x)) return not_a_number<double>();
  if (alpha > 1e5) {
    const double excess = (x - alpha) / alpha;
    return (excess == 0 ? 1 : (1 + excess) * log1p(excess) / excess) + 1 / (6 * alpha);
  }
  double term = x / alpha, weight = digamma(alpha + 1) - log(x), sum = 0;
  for (double shifted = alpha + 1; shifted < x || term > 1e-18 * abs(sum); ++shifted) {
    sum += term * weight;
    term *= x / shifted;
    weight += 1 / shifted;
  }
  return sum;
}

}  // namespace tt::math
