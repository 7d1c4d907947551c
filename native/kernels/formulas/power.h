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

TT_INLINE double pow(double base, double exponent) { return TT_LIBM(pow)(base, exponent); }

// The logarithm is taken in double, because a large exponent magnifies its error.
TT_INLINE float pow(float base, float exponent) {
  const float a = abs(base);
  const auto [twos, head, tail] = split_log(double(a));
  const double logarithm = mul_add(head + tail, 1 / kLn2, twos);
  // Zero and infinity come out as 2^-1023 and 2^1024, which a small exponent would tell apart.
  const double edge = a == 0 ? -infinity<float>() : a < infinity<float>() ? 0.f : a;
  const double wanted = within((logarithm + edge) * exponent, 152.0);
  const PowerOfTwo<float> scale(float(wanted), 1.f);
  const float size = a == 1 ? 1.f : scale.times(exp2_near_zero(float(wanted - scale.n())));

  const float whole = trunc(exponent), half = whole * 0.5f;
  const float if_whole = half != trunc(half) ? copysign(size, base) : size;
  const float if_fractional =
      (base < 0) & (base > -infinity<float>()) ? not_a_number<float>() : size;
  return exponent == 0 ? 1.f : whole == exponent ? if_whole : if_fractional;
}

// x * 2^exponent, with no overflow on the way.
template <Floating T>
TT_INLINE T ldexp(T x, T exponent) {
  if (!isfinite(exponent)) return x * exp2(exponent);
  const T whole = at_most(at_least(trunc(exponent), T(-4096)), T(4096));
  const double fraction = exp2(double(exponent - trunc(exponent)));
  // Scaling up comes first and scaling down last, so that a subnormal is rounded once.
  return T(whole > 0 ? TT_LIBM(ldexp)(double(x), int(whole)) * fraction
                     : TT_LIBM(ldexp)(x * fraction, int(whole)));
}

template <class T>
TT_INLINE Complex<T> ldexp(Complex<T> z, Complex<T> exponent) {
  const Complex<T> turned = exponent.imag == 0 ? z : z * exp2(Complex<T>{0, exponent.imag});
  return {ldexp(turned.real, exponent.real), ldexp(turned.imag, exponent.real)};
}

}  // namespace tt::math
