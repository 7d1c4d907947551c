// The special functions that are a line or two of elementary ones, and so run on every device.
#pragma once

#include "kernels/formulas/pointwise/complex_functions.h"
#include "kernels/formulas/pointwise/error_function.h"
#include "kernels/formulas/pointwise/gamma.h"

namespace tt::math {

// x times the logarithm of y, in which a zero x wins over all but a NaN y.
template <Floating T>
TT_INLINE T times_logarithm(T x, T y, T logarithm) {
  return (x == 0) & !isnan(y) ? T(0) : x * logarithm;
}

template <Floating T>
TT_INLINE T entropy_term(T x) {
  const T product = -x * log(x);
  return x < 0 ? -infinity<T>() : x == 0 ? T(0) : product;
}

// Near one half the odds are near 1, so this takes how far the larger odds exceed 1. Those of a
// tiny x are scaled down, so that they do not overflow.
template <Floating T>
TT_INLINE T log_odds(T x) {
  const T lead = 2 * x - 1, least = at_most(x, 1 - x);
  const bool tiny = least < T(0x1p-100);
  const T excess = abs(lead) / (tiny ? abs(least) * T(0x1p60) : least);
  const T size = copysign(log1p_doubled(excess, tiny ? T(60) : T(0)), lead);
  return least < 0 ? not_a_number<T>() : size;
}

// The derivative of `log_odds` times `grad`. It is `outside` within `margin` of the ends.
template <Floating T>
TT_INLINE T through_log_odds(T grad, T x, T margin, T outside) {
  const T inside = grad / (x * (1 - x));
  return (x < margin) | (x > 1 - margin) ? outside : inside;
}

// The derivative of erfcx, to float32's precision, given its `value`. Right of zero its two terms
// cancel, so they are found in double, and far out the asymptotic series takes over.
TT_INLINE float erfcx_slope(float x, float value) {
  constexpr double kTwoOverRootPi = 1.12837916709551257390;
  const double a = at_most(abs(x), 100.0f), t = 0.5 / (double(x) * x);
  const double near = 2.0 * x * (x < 0 ? value : erfcx_of_positive(a)) - kTwoOverRootPi;
  return float(x > 100 ? -kTwoOverRootPi * t * polynomial(t, 1, -3, 15) : near);
}

template <Floating T>
TT_INLINE T away_from_ends(T x, T margin) {
  return margin < 0 ? x : x < margin ? margin : x > 1 - margin ? 1 - margin : x;
}

// erfc(-x / sqrt(2)) / 2, but with the exponent taken from x, which rounding has not touched.
template <Floating T>
TT_INLINE T normal_distribution(T x) {
  const T a = at_most(abs(x), by_width<T>(14.5, 38.9)), root_half = T(0.70710678118654752440);
  const T tail = times_gaussian(erfcx_of_positive(a * root_half) / 2, a, T(0.5));
  const T z = x * root_half, near_zero = (1 + mul_add(z, fitted::erf_near(z * z), z)) / 2;
  return a < T(0.5) ? near_zero : x < 0 ? tail : 1 - tail;
}

// Whole turns are taken off before pi is multiplied in, so the zeros are exact.
template <Floating T>
TT_INLINE T cardinal_sine(T x) {
  const T whole = round(x), sine = moderate_sin(T(kPi) * (x - whole));
  const T ratio = (whole / 2 == round(whole / 2) ? sine : -sine) / (T(kPi) * x);
  return x == 0 ? T(1) : ratio;
}

template <class T>
TT_INLINE Complex<T> cardinal_sine(Complex<T> z) {
  const Complex<double> angle = cast<Complex<double>>(z) * kPi;
  return z == T(0) ? Complex<T>{1, 0} : cast<Complex<T>>(sin(angle) / angle);
}

// For s > 1 and q > 0. The first term may dwarf the others, which would end their sum too soon.
TT_OUTLINE double zeta_of_positive(double s, double q) {
  const double first = TT_LIBM(pow)(q, -s);
  if (q > 1 && TT_LIBM(pow)(q, 1 - s) == 0) return 0;
  return q < 1 ? first + hurwitz_zeta(s, q + 1) : hurwitz_zeta(s, q);
}

TT_OUTLINE double zeta_in_double(double s, double q) {
  if (s == 1) return infinity<double>();
  if (!(s > 1) || isnan(q)) return not_a_number<double>();
  if (q > 0) return zeta_of_positive(s, q);
  if (q == floor(q)) return infinity<double>();
  if (s != floor(s)) return not_a_number<double>();
  // The terms on both sides of zero, less those left of q.
  const double left = zeta_of_positive(s, ceil(q) - q) - zeta_of_positive(s, 1 - q);
  return zeta_of_positive(s, q - floor(q)) + TT_LIBM(pow)(-1.0, s) * left;
}

}  // namespace tt::math
