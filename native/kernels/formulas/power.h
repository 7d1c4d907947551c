// Powers.
#pragma once

#include "kernels/formulas/complex_functions.h"
#include "kernels/formulas/logarithm.h"
#include "kernels/formulas/rounding.h"

namespace tt::math {

// Wraps. Only 1 and -1 have negative powers that do not truncate to zero.
template <Integer T>
TT_INLINE T pow(T base, T exponent) {
  if (signbit(exponent)) return base == 1 ? T(1) : base == T(-1) ? T(exponent & 1 ? -1 : 1) : T(0);
  uint64 result = 1, factor = uint64(base);
  for (; exponent != 0; exponent >>= 1, factor *= factor) result *= exponent & 1 ? factor : 1;
  return T(result);
}

// A sum of two doubles that has twice the digits of one.
struct Twofold {
  // Only with a fused multiply-add.
  TT_INLINE Twofold operator*(Twofold other) const {
    const double top = high * other.high, lost = mul_add(high, other.high, -top);
    return {top, mul_add(high, other.low, mul_add(low, other.high, lost))};
  }

  double high, low;
};

// For |a| >= |b|, or a zero.
TT_INLINE Twofold exact_sum(double a, double b) {
  const double high = a + b;
  return {high, (a - high) + b};
}

// log x = exponent ln 2 + 2 atanh(s), for s = f / (2 + f), to about 63 bits.
TT_INLINE Twofold long_log(double x) {
  const auto [exponent, f, unused] = split_any_log(x);
  const Twofold divisor = exact_sum(2, f);
  const double inverse = 1 / divisor.high, quotient = f * inverse;
  const double rest = mul_add(-quotient, divisor.low, mul_add(-quotient, divisor.high, f));
  const Twofold s = {quotient, rest * inverse}, square = s * s;
  Twofold ratio = exact_sum(1.0 / 3, square.high * fitted::atanh_far_tail(square.high));
  ratio.low += 0x1.5555555555555p-56;
  const Twofold tail = s * square * ratio;
  const Twofold head = exact_sum(exponent * kLn2High<double>, 2 * s.high);
  const Twofold sum = exact_sum(head.high, 2 * tail.high);
  return exact_sum(sum.high,
                   mul_add(exponent, kLn2Low<double>, head.low + sum.low + 2 * (s.low + tail.low)));
}

// Zero unless `a` is zero, infinite or NaN, and then its logarithm.
template <Floating T>
TT_INLINE T special_log(T a) {
  return a == 0 ? -infinity<T>() : a < infinity<T>() ? T(0) : a;
}

// The exponent magnifies the logarithm's error, so that is taken with extra digits.
TT_INLINE float pow_of_magnitude(float a, float exponent) {
  const auto [twos, head, tail] = split_log(double(a));
  const double logarithm = mul_add(head + tail, 1 / kLn2, twos) + special_log(a);
  const double wanted = within(logarithm * exponent, 152.0);
  const PowerOfTwo<float> scale(float(wanted), 1.f);
  return scale.times(exp2_near_zero(float(wanted - scale.n())));
}

TT_INLINE double pow_of_magnitude(double a, double exponent) {
  if constexpr (!TT_HAS_FMA) return TT_LIBM(pow)(a, exponent);
  const Twofold logarithm = long_log(a);
  const Twofold wanted =
      Twofold{logarithm.high + special_log(a), logarithm.low} * Twofold{exponent, 0};
  const double high = within(wanted.high, kExpLimit<double>);
  const PowerOfTwo<double> scale(high, 1 / kLn2);
  const double r = without_ln2s(high, scale.n()) + (high == wanted.high ? wanted.low : 0);
  return scale.times(exp_near_zero(r));
}

template <Floating T>
TT_INLINE T pow(T base, T exponent) {
  const T size = abs(base) == 1 ? T(1) : pow_of_magnitude(abs(base), exponent);
  const T whole = trunc(exponent), half = whole / 2;
  const T if_whole = half != trunc(half) ? copysign(size, base) : size;
  const T if_fractional = (base < 0) & (base > -infinity<T>()) ? not_a_number<T>() : size;
  return exponent == 0 ? T(1) : whole == exponent ? if_whole : if_fractional;
}

template <Floating T>
TT_INLINE T two_to_the(T whole) {
  return PowerOfTwo<T>(whole, T(1)).value();
}

// x * 2^exponent. It takes three steps to cross the whole range, and the longest comes last, so
// that a subnormal result is rounded once.
template <Floating T>
TT_INLINE T ldexp(T x, T exponent) {
  const T most = kExponentBias<T> - 1, whole = trunc(exponent);
  const T last = within(whole, most), second = within(whole - last, most);
  const T first = within(whole - last - second, most);
  const T fraction = exp2(isfinite(exponent) ? exponent - whole : exponent);
  return x * two_to_the(first) * two_to_the(second) * two_to_the(last) * fraction;
}

template <class T>
TT_INLINE Complex<T> ldexp(Complex<T> z, Complex<T> exponent) {
  const Complex<T> turned = exponent.imag == 0 ? z : z * exp2(Complex<T>{0, exponent.imag});
  return {ldexp(turned.real, exponent.real), ldexp(turned.imag, exponent.real)};
}

}  // namespace tt::math
