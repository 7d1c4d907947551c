// Logarithms, and the functions that are made of one.
#pragma once

#include "kernels/formulas/pointwise/exponential.h"

namespace tt::math {

// log(x) = exponent * ln 2 + head + tail, where the head is exact and the tail small.
template <class T>
struct Logarithm {
  T exponent, head, tail;

  TT_INLINE T natural() const {
    return mul_add(exponent, kLn2High<T>, head + mul_add(exponent, kLn2Low<T>, tail));
  }
};

// Of a positive, finite, normal x, divided by 2^shift.
template <Floating T>
TT_INLINE Logarithm<T> split_log(T x, T shift = 0) {
  // The fraction lies between 1/sqrt(2) and sqrt(2), where the series is shortest.
  const Bits<T> lowest = bits_of(T(kSqrt2 / 2)), moved = bits_of(x) + (bits_of(T(1)) - lowest);
  const T f = bit_cast<T>((moved & ((Bits<T>(1) << kFractionBits<T>)-1)) + lowest) - 1;
  const T biased = bit_cast<T>((moved >> kFractionBits<T>) | bits_of(kRounder<T>));
  const T exponent = biased - (kRounder<T> + kExponentBias<T> + shift);
  if constexpr (is_single<T>) {
    return {exponent, f, f * f * fitted::log1p_tail(f)};
  } else {
    // log(1 + f) = 2 atanh(s)
    const T s = f / (2 + f), square = s * s, half_f2 = T(0.5) * f * f;
    return {exponent, f,
            mul_add(s, mul_add(2 * square, fitted::atanh_tail(square), half_f2), -half_f2)};
  }
}

template <Floating T>
TT_INLINE Logarithm<T> split_any_log(T x) {
  const bool subnormal = x < kSmallestNormal<T>;
  return split_log(subnormal ? x * T(0x1p54) : x, subnormal ? T(54) : T(0));
}

template <Floating T>
TT_INLINE T with_log_edges(T x, T logarithm) {
  const T beyond = x < 0 ? not_a_number<T>() : -infinity<T>();
  return x <= 0 ? beyond : x < infinity<T>() ? logarithm : x;
}

template <Floating T>
TT_INLINE T log(T x) {
  return with_log_edges(x, split_any_log(x).natural());
}

template <Floating T>
TT_INLINE T log2(T x) {
  const T high = T(1 / kLn2), low = by_width<T>(0x1.4ae0cp-26, 0x1.777d0ffda0d24p-56);
  const auto [exponent, head, tail] = split_any_log(x);
  return with_log_edges(x, exponent + mul_add(head, high, mul_add(tail, high, head * low)));
}

template <Floating T>
TT_INLINE T log10(T x) {
  const T high = by_width<T>(0x1.bcb7b2p-2, 0x1.bcb7b1526e50ep-2);
  const T low = by_width<T>(-0x1.5b235ep-27, 0x1.95355baaafad3p-57);
  const T two_high = by_width<T>(0x1.344p-2, 0x1.34413509f8p-2);
  const T two_low = by_width<T>(0x1.3509f8p-18, -0x1.80433b83b532ap-44);
  const auto [exponent, head, tail] = split_any_log(x);
  const T small = mul_add(tail, high, mul_add(head, low, exponent * two_low));
  return with_log_edges(x, mul_add(exponent, two_high, mul_add(head, high, small)));
}

// log(1 + x) + doublings * ln 2
template <Floating T>
TT_INLINE T log1p_doubled(T x, T doublings) {
  const T sum = 1 + x;
  Logarithm<T> parts = split_log(sum, -doublings);
  parts.tail += (x - (sum - 1)) / sum;
  return with_log_edges(sum, parts.natural());
}

template <Floating T>
TT_INLINE T log1p(T x) {
  return copysign(log1p_doubled(x, T(0)), x);
}

// Beyond this, x^2 + 1 is x^2.
template <class T>
inline constexpr T kDwarfsOne = T(is_single<T> ? 0x1p13 : 0x1p28);

template <Floating T>
TT_INLINE T asinh(T x) {
  const T a = abs(x), square = a * a;
  const bool large = a > kDwarfsOne<T>;
  const T less_one = large ? a - 1 : a + square / (1 + sqrt(1 + square));
  return copysign(log1p_doubled(less_one, large ? T(1) : T(0)), x);
}

template <Floating T>
TT_INLINE T acosh(T x) {
  const T t = x - 1;
  const bool large = x > kDwarfsOne<T>;
  const T result = log1p_doubled(large ? t : t + sqrt(mul_add(t, t, t + t)), large ? T(1) : T(0));
  return x < 1 ? not_a_number<T>() : result;
}

template <Floating T>
TT_INLINE T atanh(T x) {
  const T a = abs(x), twice = a + a;
  const bool small = a < T(0.5);
  const T quotient = (small ? twice * a : twice) / (1 - a);
  return copysign(T(0.5) * log1p_doubled(small ? twice + quotient : quotient, T(0)), x);
}

// Equal infinities have no difference.
template <Floating T>
TT_INLINE T gap(T a, T b) {
  return a == b ? T(0) : abs(a - b);
}

template <Floating T>
TT_INLINE T logaddexp(T a, T b) {
  return maximum(a, b) + log1p(exp(-gap(a, b)));
}

template <Floating T>
TT_INLINE T logaddexp2(T a, T b) {
  return mul_add(log1p(exp2(-gap(a, b))), T(1 / kLn2), maximum(a, b));
}

}  // namespace tt::math
