// Powers.
#pragma once

#include "kernels/formulas/pointwise/complex_functions.h"
#include "kernels/formulas/pointwise/logarithm.h"
#include "kernels/formulas/pointwise/rounding.h"

namespace tt::math {

// Wraps. Only 1 and -1 have negative powers that do not truncate to zero.
template <Integer T>
TT_INLINE T pow(T base, T exponent) {
  if (signbit(exponent)) return base == 1 ? T(1) : base == T(-1) ? T(exponent & 1 ? -1 : 1) : T(0);
  uint64 result = 1, factor = uint64(base);
  for (; exponent != 0; exponent >>= 1, factor *= factor) result *= exponent & 1 ? factor : 1;
  return T(result);
}

// A sum of two floats that has twice the digits of one.
template <class T>
struct Twofold {
  // Only with a fused multiply-add.
  TT_INLINE Twofold operator*(Twofold other) const {
    const T top = high * other.high, lost = mul_add(high, other.high, -top);
    return {top, mul_add(high, other.low, mul_add(low, other.high, lost))};
  }

  T high, low;
};

// For |a| >= |b|, or a zero.
template <Floating T>
TT_INLINE Twofold<T> exact_sum(T a, T b) {
  const T high = a + b;
  return {high, (a - high) + b};
}

// log x = exponent ln 2 + 2 atanh(s), for s = f / (2 + f), with about 10 more bits than T has.
template <Floating T>
TT_INLINE Twofold<T> long_log(T x) {
  const auto [exponent, f, unused] = split_any_log(x);
  const Twofold<T> divisor = exact_sum(T(2), f);
  const T inverse = 1 / divisor.high, quotient = f * inverse;
  const T rest = mul_add(-quotient, divisor.low, mul_add(-quotient, divisor.high, f));
  const Twofold<T> s = {quotient, rest * inverse}, square = s * s;
  Twofold<T> ratio = exact_sum(T(1.0 / 3), square.high * fitted::atanh_far_tail(square.high));
  ratio.low += by_width<T>(-0x1.555556p-27, 0x1.5555555555555p-56);
  const Twofold<T> tail = s * square * ratio;
  const Twofold<T> head = exact_sum(exponent * kLn2High<T>, 2 * s.high);
  const Twofold<T> sum = exact_sum(head.high, 2 * tail.high);
  const T small = mul_add(T(2), s.low + tail.low, head.low + sum.low);
  return exact_sum(sum.high, mul_add(exponent, kLn2Low<T>, small));
}

// The exponent magnifies the logarithm's error, so that is taken with extra digits.
template <Floating T>
TT_INLINE T pow_of_magnitude(T a, T exponent) {
  if constexpr (!TT_HAS_FMA) return T(TT_LIBM(pow)(a, exponent));
  Twofold<T> logarithm = long_log(a);
  logarithm.high = a == 0 ? -infinity<T>() : a < infinity<T>() ? logarithm.high : a;
  const T product = logarithm.high * exponent, high = within(product, kExpLimit<T>);
  const T low = mul_add(logarithm.low, exponent, mul_add(logarithm.high, exponent, -product));
  const PowerOfTwo<T> scale(high, T(1 / kLn2));
  return scale.times(exp_near_zero(without_ln2s(high, scale.n()) + (high == product ? low : 0)));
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
  return NormalPowerOfTwo<T>(whole, T(1)).value();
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
