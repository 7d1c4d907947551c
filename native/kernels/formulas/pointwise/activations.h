// Activations, and their slopes, that are too long for a declaration.
#pragma once

#include "kernels/formulas/pointwise/error_function.h"

namespace tt::math {

// The tanh form of GELU is x * sigmoid(kGeluLinear * x + kGeluCubic * x^3).
inline constexpr double kGeluLinear = 1.59576912160573071176;
inline constexpr double kGeluCubic = 0.044715 * kGeluLinear;
inline constexpr double kNormalPeak = 0.39894228040143267794;

template <Floating T>
TT_INLINE T normal_share(T x) {
  if constexpr (is_single<T>) {
    // One polynomial gives the logarithm of the tail, where erf needs two.
    const T a = abs(x), rate = fitted::normal_tail(a);
    const NormalPowerOfTwo<T, -1> scale(a, rate);
    const T tail = a > 6 ? T(0) : exp2_near_zero(mul_add(a, rate, -scale.n())) * scale.value();
    return x < 0 ? tail : 1 - tail;
  } else {
    return T(0.5) + T(0.5) * erf(x * T(kSqrt2 / 2));
  }
}

template <Floating T>
TT_INLINE T gelu_slope(T x) {
  if constexpr (is_single<T>) {
    // Both terms share one Gaussian, whose power of two is zero at the bound on `a`.
    constexpr T kRate = T(-0.5 / kLn2);
    const T a = at_most(abs(x), T(13.27)), near = at_most(a, T(5)), square = a * a;
    const NormalPowerOfTwo<T> scale(square, kRate);
    const T gaussian = exp2_near_zero(mul_add(square, kRate, -scale.n())) * scale.value();
    const T on_left = gaussian * mul_add(near, fitted::mills_tail(near),
                                         mul_add(abs(x), T(-kNormalPeak), T(0.5)));
    return x < 0 ? on_left : 1 - on_left;
  } else {
    return normal_share(x) + x * T(kNormalPeak) * exp(T(-0.5) * x * x);
  }
}

template <Floating T>
TT_INLINE T gelu_gate(T x) {
  return sigmoid(x * mul_add(x * x, T(kGeluCubic), T(kGeluLinear)));
}

template <Floating T>
TT_INLINE T tanh_gelu_slope(T x) {
  const T gate = gelu_gate(x);
  return gate + x * gate * (1 - gate) * mul_add(x * x, T(3 * kGeluCubic), T(kGeluLinear));
}

template <Floating T>
TT_INLINE T silu_slope(T x) {
  const T gate = sigmoid(x);
  return gate * (1 + x * (1 - gate));
}

// log(1 + exp(x)), without overflow.
template <Floating T>
TT_INLINE T soft_positive_part(T x) {
  const T small = exp(-abs(x));
  if constexpr (is_single<T>) {
    // Halving brings 1 + small within the polynomial's range, so no division is needed.
    const bool halved = small > T(kSqrt2 - 1);
    const T f = halved ? (small - 1) * T(0.5) : small;
    return at_least(x, T(0)) +
           (mul_add(f * f, fitted::log1p_tail(f), f) + (halved ? T(kLn2) : T(0)));
  } else {
    return at_least(x, T(0)) + log1p(small);
  }
}

// tanh(log(1 + exp(x))) is n / (n + 2), for n = exp(x) * (exp(x) + 2).
template <Floating T>
TT_INLINE T mish_gate(T x) {
  const T growth = exp(at_most(x, T(20))), n = growth * (growth + 2);
  return n / (n + 2);
}

template <Floating T>
TT_INLINE T mish_slope(T x) {
  const T gate = mish_gate(x);
  return gate + x * sigmoid(x) * (1 - gate * gate);
}

template <Floating T>
TT_INLINE T hard_gate(T x) {
  return at_most(at_least(x + 3, T(0)), T(6));
}

}  // namespace tt::math
