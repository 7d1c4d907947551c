// The logarithm of the gamma function, and its derivatives.
#pragma once

#include "kernels/formulas/pointwise/logarithm.h"
#include "kernels/formulas/pointwise/rounding.h"
#include "kernels/formulas/pointwise/trigonometry.h"

namespace tt::math {

// A positive argument is in one of three ranges: from 4 up, where a series in 1 / x serves; from 1
// to 4; and below 1, where the recurrence moves it up. Each needs one quotient and one logarithm.
template <Floating T>
TT_INLINE T lgamma_of_positive(T x) {
  const bool low = x < 1, high = x >= 4;
  const T logarithm = split_any_log(x).natural();
  const T inverse = 1 / (x + (high ? T(0) : low ? T(3) : T(2)));
  const T middle = (x - 1) * (low ? x : x - 2) * fitted::lgamma_middle(inverse - T(0.25));
  const T constant = T(0.41893853320467274178);  // (log(2 pi) - 1) / 2
  const T series = mul_add(inverse, fitted::lgamma_tail(inverse * inverse), constant);
  // Adding zero turns the -0 at x = 1 into 0.
  return high ? mul_add(x - T(0.5), logarithm - 1, series) : middle + (low ? -logarithm : T(0));
}

// For x from 0 to 1, without rounding 1 + x.
TT_INLINE double lgamma_of_one_plus(double x) {
  return (x - 1) * x * fitted::lgamma_middle(1 / (x + 3) - 0.25);
}

// Negative arguments are reflected in double, since the two terms may nearly cancel.
template <Floating T>
TT_INLINE T lgamma(T x) {
  const double a = abs(x), turn = abs(a - round(a));
  const double sine = moderate_sin(kPi * turn);
  // A tiny x would underflow the product.
  const double reflected = a < 0x1p-60 ? -log(a) : -log(a * sine / kPi) - lgamma_of_positive(a);
  return x > 0       ? lgamma_of_positive(x)
         : isinf(x)  ? infinity<T>()
         : turn == 0 ? infinity<T>()
                     : T(reflected);
}

template <Floating T>
TT_INLINE T digamma_of_positive(T x) {
  const bool low = x < 1, high = x >= 4;
  const T root = by_width<T>(0x1.762d86p+0, 0x1.762d86356be3fp+0);
  const T root_rest = by_width<T>(0x1.ab5f2p-27, 0x1.b86a722197829p-54);
  const T inverse = 1 / x, from_root = (x - (low ? root - 1 : root)) - root_rest;
  const T ratio = fitted::digamma_middle(1 / (x + (low ? T(3) : T(2))) - T(0.25));
  const T series = inverse * mul_add(inverse, fitted::digamma_tail(inverse * inverse), T(0.5));
  const T large = x < infinity<T>() ? split_log(x).natural() - series : x;
  return high ? large : mul_add(from_root, ratio, low ? -inverse : T(0));
}

template <Floating T>
TT_INLINE T digamma(T x) {
  const double turn = x - round(x);
  const double reflected = digamma_of_positive(1.0 - x) - kPi / moderate_tan(kPi * turn);
  return x >= 0 ? digamma_of_positive(x) : turn == 0 ? not_a_number<T>() : T(reflected);
}

// The sum of (x + k)^-s over k = 0, 1, ..., for x > 0 and an integer s > 1: term by term until
// the Euler-Maclaurin formula converges, or the terms vanish.
TT_OUTLINE double hurwitz_zeta(double s, double x) {
  const auto term_at = [s](double y) { return s == 2 ? 1 / y / y : TT_LIBM(pow)(y, -s); };
  double sum = 0;
  for (; x < 9 + s; x += 1) {
    const double term = term_at(x);
    if (term * x <= sum * 0x1p-56) return sum;
    sum += term;
  }
  // B(2k) / (2k)!
  constexpr double kBernoulli[] = {1. / 12,
                                   -1. / 720,
                                   1. / 30240,
                                   -1. / 1209600,
                                   1. / 47900160,
                                   -691. / 1307674368000,
                                   1. / 74724249600,
                                   -3617. / 10670622842880000.,
                                   43867. / 5109094217170944000.,
                                   -174611. / 802857662698291200000.};
  const double inverse = 1 / x;
  double corrections = 0;
  for (int k = 9; k >= 0; --k) {
    const double rising = (s + 2 * k + 1) * (s + 2 * k + 2) * inverse * inverse;
    corrections = kBernoulli[k] + rising * corrections;
  }
  const double integral = s == 2 ? inverse : TT_LIBM(pow)(x, 1 - s);
  return sum + integral * (1 / (s - 1) + inverse * (0.5 + s * inverse * corrections));
}

// Ten terms of the sum, and then the asymptotic series, whose coefficients are Bernoulli's numbers.
TT_INLINE double trigamma_of_positive(double x) {
  const double far = 1 / (x + 10);
  const double series = polynomial(far * far, 1. / 6, -1. / 30, 1. / 42, -1. / 30, 5. / 66,
                                   -691. / 2730, 7. / 6, -3617. / 510);
  double sum = far * mul_add(far, mul_add(far, series, 0.5), 1.0);
#ifndef __CUDACC_RTC__
#pragma GCC unroll 10
#endif
  for (int k = 9; k >= 0; --k) sum += 1 / ((x + k) * (x + k));
  return sum;
}

TT_OUTLINE double gamma_derivative(int64 n, double x) {
  if (n == 0) return x > 0 ? digamma_of_positive(x) : digamma(x);
  if (n == 1 && x > 0) return trigamma_of_positive(x);
  const double s = n + 1.0, parity = n % 2 ? 1 : -1;
  double factorial = 1;
  for (int64 k = 2; k <= n && factorial < infinity<double>(); ++k) factorial *= k;
  if (x > 0 || isnan(x)) return parity * factorial * hurwitz_zeta(s, x);
  if (isinf(x) && n == 1) return not_a_number<double>();
  if (x == floor(x)) return parity * infinity<double>();
  // The terms on both sides of zero, less those left of x.
  const double right = hurwitz_zeta(s, x - floor(x));
  const double left = hurwitz_zeta(s, ceil(x) - x) - hurwitz_zeta(s, 1 - x);
  return factorial * (parity * right + (x > -1 ? TT_LIBM(pow)(-x, -s) : left));
}

// The n-th derivative of digamma.
template <Floating T>
TT_INLINE T polygamma(int64 n, T x) {
  return T(gamma_derivative(n, x));
}

}  // namespace tt::math
