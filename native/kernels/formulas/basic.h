// What every formula may call. Like all headers in this folder it includes no standard header, so
// that a device compiler can read it as it is. Hot functions have no branches, only selections.
#pragma once

#include "core/numbers.h"

// TT_LIBM names a function of the C maths library. TT_OUTLINE marks one of ours that is too long
// and too rare to inline; each source file has its own copy.
#ifdef __CUDACC_RTC__
#define TT_LIBM(name) ::name
#define TT_OUTLINE static __device__ __noinline__
#else
#define TT_LIBM(name) __builtin_##name
#define TT_OUTLINE [[gnu::noinline, maybe_unused]] static
#endif

namespace tt::math {

template <class T>
concept Floating = is_floating<T>;
template <class T>
concept Integer = is_integer<T>;
template <class T>
concept Ordered = !is_complex<T>;

template <bool kCondition, class Yes, class No>
struct Choose {
  using Type = Yes;
};
template <class Yes, class No>
struct Choose<false, Yes, No> {
  using Type = No;
};

// The type of a `float` parameter in a formula on T.
template <class T>
using FloatParameter = typename Choose<is_same<Real<T>, float>, float, double>::Type;

// The unsigned and the signed integer of a float's width.
template <class T>
using Bits = typename Choose<sizeof(T) == 4, uint32, uint64>::Type;
template <class T>
using SignedBits = typename Choose<sizeof(T) == 4, int32, int64>::Type;

// The type in which sums and products of T wrap. NVRTC assumes that signed integers never overflow,
// and has no option to say otherwise.
template <class T>
using Wrapping =
    typename Choose<is_integer<T>, typename Choose<sizeof(T) == 8, uint64, uint32>::Type, T>::Type;

template <class T>
TT_INLINE T wrapping_sum(T a, T b) {
  return T(Wrapping<T>(a) + Wrapping<T>(b));
}

template <class T>
TT_INLINE T wrapping_product(T a, T b) {
  return T(Wrapping<T>(a) * Wrapping<T>(b));
}

template <class T>
inline constexpr bool is_single = is_same<T, float>;
template <class T>
inline constexpr int kFractionBits = is_single<T> ? 23 : 52;
template <class T>
inline constexpr int kExponentBias = is_single<T> ? 127 : 1023;
template <class T>
inline constexpr Bits<T> kSignBit = Bits<T>(1) << (8 * sizeof(T) - 1);
template <class T>
inline constexpr T kEpsilon = T(is_single<T> ? 0x1p-23 : 0x1p-52);
template <class T>
inline constexpr T kSmallestNormal = T(is_single<T> ? 0x1p-126 : 0x1p-1022);
template <class T>
inline constexpr T kLargest = T(is_single<T> ? 0x1.fffffep127 : 0x1.fffffffffffffp1023);

inline constexpr double kPi = 3.14159265358979323846;
inline constexpr double kLn2 = 0.69314718055994530942;
inline constexpr double kLn10 = 2.30258509299404568402;
inline constexpr double kSqrt2 = 1.41421356237309504880;

#if defined(__FMA__) || defined(__ARM_FEATURE_FMA) || defined(__CUDACC_RTC__)
#define TT_HAS_FMA 1
#else
#define TT_HAS_FMA 0
#endif

// A constant that differs between float and double.
template <Floating T>
TT_INLINE constexpr T by_width(double for_float, double for_double) {
  return T(is_single<T> ? for_float : for_double);
}

// Adding this rounds a small number to an integer, which the sum's low bits then hold.
template <class T>
inline constexpr T kRounder = T(is_single<T> ? 0x1.8p23 : 0x1.8p52);

template <Floating T>
TT_INLINE Bits<T> bits_of(T x) {
  return bit_cast<Bits<T>>(x);
}

template <Floating T>
TT_INLINE T infinity() {
  return bit_cast<T>(Bits<T>(2 * kExponentBias<T> + 1) << kFractionBits<T>);
}

template <Floating T>
TT_INLINE T not_a_number() {
  return bit_cast<T>(Bits<T>(4 * kExponentBias<T> + 3) << (kFractionBits<T> - 1));
}

// a * b + c, rounded once where the processor can.
template <Floating T>
TT_INLINE T mul_add(T a, T b, T c) {
  if constexpr (!TT_HAS_FMA) {
    return a * b + c;
  } else if constexpr (is_single<T>) {
    return TT_LIBM(fmaf)(a, b, c);
  } else {
    return TT_LIBM(fma)(a, b, c);
  }
}

// c0 + c1 x + c2 x^2 + ...
template <Floating T, class... Higher>
TT_INLINE T polynomial(T x, double c0, Higher... higher) {
  if constexpr (sizeof...(higher) == 0) {
    return T(c0);
  } else {
    return mul_add(polynomial(x, higher...), x, T(c0));
  }
}

template <Ordered T>
TT_INLINE T abs(T x) {
  if constexpr (is_single<T>) {
    return TT_LIBM(fabsf)(x);
  } else if constexpr (is_floating<T>) {
    return TT_LIBM(fabs)(x);
  } else if constexpr (is_bool<T>) {
    return x;
  } else {
    return x < 0 ? T(-Wrapping<T>(x)) : x;
  }
}

template <Floating T>
TT_INLINE T copysign(T magnitude, T sign) {
  if constexpr (is_single<T>) {
    return TT_LIBM(copysignf)(magnitude, sign);
  } else {
    return TT_LIBM(copysign)(magnitude, sign);
  }
}

template <Floating T>
TT_INLINE T sqrt(T x) {
  if constexpr (is_single<T>) {
    return TT_LIBM(sqrtf)(x);
  } else {
    return TT_LIBM(sqrt)(x);
  }
}

// `x`, negated if the top bit of `bits` is set.
template <Floating T>
TT_INLINE T flip_sign(T x, Bits<T> bits) {
  return bit_cast<T>(bits_of(x) ^ (bits & kSignBit<T>));
}

template <Ordered T>
TT_INLINE bool signbit(T x) {
  if constexpr (is_floating<T>) {
    return copysign(T(1), x) < 0;
  } else {
    return int64(x) < 0;
  }
}

template <Ordered T>
TT_INLINE bool isnan(T x) {
  return x != x;
}

template <Ordered T>
TT_INLINE bool isinf(T x) {
  if constexpr (is_floating<T>) return abs(x) == infinity<T>();
  return false;
}

template <Ordered T>
TT_INLINE bool isfinite(T x) {
  if constexpr (is_floating<T>) return abs(x) < infinity<T>();
  return true;
}

// A NaN in `x` stays; one in the bound is ignored.
template <Ordered T>
TT_INLINE T at_least(T x, T bound) {
  return bound > x ? bound : x;
}

template <Ordered T>
TT_INLINE T at_most(T x, T bound) {
  return bound < x ? bound : x;
}

// Limited to [-bound, bound]. NaN stays.
template <Floating T>
TT_INLINE T within(T x, T bound) {
  return abs(x) > bound ? copysign(bound, x) : x;
}

// NaN if either is.
template <Ordered T>
TT_INLINE T maximum(T a, T b) {
  return isnan(b) ? b : at_least(a, b);
}

template <Ordered T>
TT_INLINE T minimum(T a, T b) {
  return isnan(b) ? b : at_most(a, b);
}

// Zero for NaN.
template <Ordered T>
TT_INLINE T sign(T x) {
  if constexpr (is_bool<T>) {
    return x;
  } else {
    return x > 0 ? T(1) : x < 0 ? T(-1) : T(0);
  }
}

template <Ordered T>
TT_INLINE T conj(T x) {
  return x;
}

}  // namespace tt::math
