// Exponentials, and the functions that are made of one.
#pragma once

#include "kernels/formulas/pointwise/polynomials.h"

namespace tt::math {

// ln 2 in two parts; the first is so short that its product with any exponent is exact.
template <class T>
inline constexpr T kLn2High = T(is_single<T> ? 0x1.62e4p-1 : 0x1.62e42fefa4p-1);
template <class T>
inline constexpr T kLn2Low = T(is_single<T> ? 0x1.7f7d1cp-20 : -0x1.8432a1b0e2634p-43);

// The integer n nearest to x * factor, with n + kOffset in the low bits of `rounded`.
template <class T, int kOffset>
struct Nearest {
  TT_INLINE Nearest(T x, T factor) : rounded(mul_add(x, factor, kRounder<T> + kOffset)) {}
  TT_INLINE T n() const { return rounded - (kRounder<T> + kOffset); }

  T rounded;
};

// 2^(n + kShift), where that is a normal number.
template <class T, int kShift = 0>
struct NormalPowerOfTwo : Nearest<T, kExponentBias<T> + kShift> {
  TT_INLINE NormalPowerOfTwo(T x, T factor) : Nearest<T, kExponentBias<T> + kShift>(x, factor) {}
  TT_INLINE T value() const { return bit_cast<T>(bits_of(this->rounded) << kFractionBits<T>); }
};

// 2^(n + kShift) as two factors, so that a product overflows and underflows as the true one does.
template <class T, int kShift = 0>
struct PowerOfTwo : Nearest<T, 2 * kExponentBias<T> + kShift> {
  TT_INLINE PowerOfTwo(T x, T factor) : Nearest<T, 2 * kExponentBias<T> + kShift>(x, factor) {}
  TT_INLINE T times(T x) const {
    const Bits<T> both = bits_of(this->rounded), half = both >> 1 << kFractionBits<T>;
    return x * bit_cast<T>(half) * bit_cast<T>((both << kFractionBits<T>)-half);
  }
};

template <Floating T>
TT_INLINE T exp_near_zero(T r) {
  return mul_add(mul_add(fitted::exp_tail(r), r, T(1)), r, T(1));
}

template <Floating T>
TT_INLINE T without_ln2s(T x, T n) {
  return mul_add(n, -kLn2Low<T>, mul_add(n, -kLn2High<T>, x));
}

// Beyond this magnitude, exp has overflowed or is zero.
template <class T>
inline constexpr T kExpLimit = T(is_single<T> ? 105 : 747);

// exp(x) * 2^kShift, for x within that limit.
template <int kShift = 0, Floating T>
TT_INLINE T exp_in_range(T x) {
  const PowerOfTwo<T, kShift> scale(x, T(1 / kLn2));
  return scale.times(exp_near_zero(without_ln2s(x, scale.n())));
}

template <Floating T>
TT_INLINE T exp(T x) {
  return exp_in_range(within(x, kExpLimit<T>));
}

template <Floating T>
TT_INLINE T exp2_near_zero(T r) {
  return mul_add(fitted::exp2_tail(r), r, T(1));
}

template <Floating T>
TT_INLINE T exp2(T x) {
  x = within(x, by_width<T>(152, 1077));
  const PowerOfTwo<T> scale(x, T(1));
  return scale.times(exp2_near_zero(x - scale.n()));
}

template <Floating T>
TT_INLINE T expm1(T x) {
  const T bounded = at_most(at_least(x, T(-40)), by_width<T>(89, 710));
  const NormalPowerOfTwo<T, -1> half_scale(bounded, T(1 / kLn2));
  const T high = mul_add(half_scale.n(), -kLn2High<T>, bounded), low = half_scale.n() * -kLn2Low<T>;
  const T r = high + low;
  const T near_zero = high + mul_add(r * r, fitted::expm1_tail(r), low);
  const T half = mul_add(half_scale.value(), near_zero, half_scale.value() - T(0.5));
  return abs(x) < kEpsilon<T> / 2 ? x : half + half;
}

template <Floating T>
TT_INLINE T sigmoid(T x) {
  // Each sign is placed where a multiply-add takes it for nothing.
  const T a = at_most(abs(x), kExpLimit<T>);
  const NormalPowerOfTwo<T, 64> scale(a, T(-1 / kLn2));
  const T r = mul_add(scale.n(), -kLn2Low<T>, -mul_add(scale.n(), kLn2High<T>, a));
  const T raised = exp_near_zero(r) * scale.value();  // 2^64 exp(-a)
  // Not top / (1 + exp(-a)), which would carry the whole rounding error of that sum.
  const T top = x < 0 ? raised * T(0x1p-64) : T(1);
  return mul_add(top, raised / (T(-0x1p64) - raised), top);
}

template <Floating T>
TT_INLINE T tanh(T x) {
  const T a = at_most(abs(x), T(20)), square = a * a;
  const T near_zero = mul_add(a * square, fitted::tanh_tail(square), a);
  // Far from zero the rounding of this product is lost in that of the result.
  const NormalPowerOfTwo<T> scale(a, T(2 / kLn2));
  const T growth = exp2_near_zero(mul_add(a, T(2 / kLn2), -scale.n()));
  const T far = 1 - 2 / mul_add(growth, scale.value(), T(1));
  return copysign(a < T(0.625) ? near_zero : far, x);
}

template <Floating T>
TT_INLINE T sinh(T x) {
  const T a = at_most(abs(x), kExpLimit<T>), square = a * a, half = exp_in_range<-1>(a);
  return copysign(a < 1 ? mul_add(a * square, fitted::sinh_tail(square), a) : half - T(0.25) / half,
                  x);
}

template <Floating T>
TT_INLINE T cosh(T x) {
  const T half = exp_in_range<-1>(at_most(abs(x), kExpLimit<T>));
  return half + T(0.25) / half;
}

}  // namespace tt::math
