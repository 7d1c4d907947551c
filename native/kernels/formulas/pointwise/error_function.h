// The error function and its kin.
#pragma once

#include "kernels/formulas/pointwise/logarithm.h"

namespace tt::math {

template <Floating T>
TT_INLINE T erf(T x) {
  const T a = at_most(abs(x), by_width<T>(4, 6));
  const T near_zero = mul_add(a, fitted::erf_near(a * a), a);
  const T exponent = fitted::erf_far(a - 1);
  const NormalPowerOfTwo<T> scale(exponent, T(1));
  const T far = mul_add(exp2_near_zero(exponent - scale.n()), -scale.value(), T(1));
  return copysign(a < 1 ? near_zero : far, x);
}

// exp(a^2) erfc(a), for a finite a >= 0.
template <Floating T>
TT_INLINE T erfcx_of_positive(T a) {
  // (a - 2) / (a + 2), in the form that loses least near zero.
  const T t = mul_add(T(2), a / (a + 2), T(-1));
  return mul_add(fitted::erfcx_scaled(t), T(0.5), T(0.5)) / (a + T(0.5));
}

// factor * exp(-rate a^2), for a up to where that underflows and a rate that is a power of two.
// The square is kept in two exact parts.
template <Floating T>
TT_INLINE T times_gaussian(T factor, T a, T rate = 1) {
  const T short_a = bit_cast<T>(bits_of(a) & ~Bits<T>(is_single<T> ? 0xfff : 0x7ffffff));
  const T high = -short_a * short_a * rate, low = (short_a - a) * (short_a + a) * rate;
  const PowerOfTwo<T> scale(high + low, T(1 / kLn2));
  const T r = mul_add(scale.n(), -kLn2High<T>, high) + mul_add(scale.n(), -kLn2Low<T>, low);
  return scale.times(mul_add(factor, mul_add(r * r, fitted::exp_tail(r), r), factor));
}

template <Floating T>
TT_INLINE T erfc(T x) {
  const T a = at_most(abs(x), by_width<T>(10.25, 27.5));
  const T upper_tail = times_gaussian(erfcx_of_positive(a), a);
  const T near_zero = 1 - mul_add(x, fitted::erf_near(x * x), x);
  return a < T(0.5) ? near_zero : x < 0 ? 2 - upper_tail : upper_tail;
}

template <Floating T>
TT_INLINE T erfinv(T x) {
  const T a = abs(x), w = -split_log(mul_add(a, 1 - a, 1 - a)).natural();
  const T ratio =
      w < 4 ? fitted::erfinv_near(w - 2) : fitted::erfinv_far(sqrt(w) - by_width<T>(3, 4));
  return x * (a < 1 ? ratio : a == 1 ? infinity<T>() : not_a_number<T>());
}

}  // namespace tt::math
