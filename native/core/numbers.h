// The element types and the casts between them. It includes nothing, so that a device compiler
// can read it as it is.
#pragma once

#ifdef __CUDACC_RTC__
#define TT_INLINE __device__ __forceinline__
#else
// Always inlined: a copy compiled for a wider instruction set must never be shared at link time.
#define TT_INLINE [[gnu::always_inline]] inline
#endif

namespace tt {

using int8 = signed char;
using uint8 = unsigned char;
using int16 = short;
using uint16 = unsigned short;
using int32 = int;
using uint32 = unsigned int;
#ifdef __CUDACC_RTC__
using int64 = long long;
using uint64 = unsigned long long;
#else
using int64 = __INT64_TYPE__;
using uint64 = __UINT64_TYPE__;
#endif

template <class To, class From>
TT_INLINE To bit_cast(From from) {
  To to;
#ifdef __CUDACC_RTC__
  memcpy(&to, &from, sizeof to);
#else
  __builtin_memcpy(&to, &from, sizeof to);
#endif
  return to;
}

// The 16-bit floats only store; arithmetic on them is done in `Computed<T>`.
struct Half {
  uint16 bits;
};
struct BFloat16 {
  uint16 bits;
};

template <class T>
struct Complex {
  using Part = T;
  T real;
  T imag;
};

template <class A, class B>
inline constexpr bool is_same = false;
template <class A>
inline constexpr bool is_same<A, A> = true;
template <class T>
inline constexpr bool is_bool = is_same<T, bool>;
template <class T>
inline constexpr bool is_half = is_same<T, Half> || is_same<T, BFloat16>;
template <class T>
inline constexpr bool is_floating = is_same<T, float> || is_same<T, double> || is_half<T>;
template <class T>
inline constexpr bool is_complex = is_same<T, Complex<float>> || is_same<T, Complex<double>>;
template <class T>
inline constexpr bool is_integer = !is_bool<T> && !is_floating<T> && !is_complex<T>;

template <class T>
struct Related {
  using Computed = T;
  using Real = T;
};
template <class T>
  requires is_half<T>
struct Related<T> {
  using Computed = float;
  using Real = T;
};
template <class T>
struct Related<Complex<T>> {
  using Computed = Complex<T>;
  using Real = T;
};
template <class T>
using Computed = typename Related<T>::Computed;
template <class T>
using Real = typename Related<T>::Real;

TT_INLINE float widen(BFloat16 x) { return bit_cast<float>(uint32(x.bits) << 16); }

TT_INLINE BFloat16 round_to_bfloat16(float x) {
  const uint32 bits = bit_cast<uint32>(x);
  return {uint16(x != x ? 0x7fc0u : (bits + 0x7fffu + ((bits >> 16) & 1u)) >> 16)};
}

#if defined(__aarch64__) && !defined(__CUDACC_RTC__)
TT_INLINE float widen(Half x) { return bit_cast<__fp16>(x.bits); }
TT_INLINE Half round_to_half(float x) { return {bit_cast<uint16>(__fp16(x))}; }
#else
TT_INLINE float widen(Half x) {
  const uint32 magnitude = x.bits & 0x7fffu;
  const uint32 normal = (magnitude << 13) + (magnitude >= 0x7c00u ? 224u << 23 : 112u << 23);
  const uint32 subnormal = bit_cast<uint32>(float(int32(magnitude)) * 0x1p-24f);
  return bit_cast<float>((magnitude < 0x400u ? subnormal : normal) | (uint32(x.bits >> 15) << 31));
}

TT_INLINE Half round_to_half(float x) {
  const uint32 bits = bit_cast<uint32>(x);
  const uint32 magnitude = bits & 0x7fffffffu;
  // Adding 0.5 leaves the value rounded to a multiple of 2^-24 in the low bits.
  const uint32 subnormal = bit_cast<uint32>(bit_cast<float>(magnitude) + 0.5f) - (126u << 23);
  const uint32 normal = (magnitude - (112u << 23) + 0xfffu + ((magnitude >> 13) & 1u)) >> 13;
  const uint32 finite = magnitude < (113u << 23) ? subnormal : normal;
  const uint32 beyond = magnitude > 0x7f800000u ? 0x7e00u : 0x7c00u;
  return {uint16((magnitude < (143u << 23) ? finite : beyond) | ((bits >> 31) << 15))};
}
#endif

// Defined for every value. A float that int32 or int64 cannot hold, NaN included, gives the most
// negative one, as x86 does; narrower integers wrap from int64.
template <class To, class From>
TT_INLINE To cast(From x) {
  if constexpr (is_same<To, From>) {
    return x;
  } else if constexpr (is_half<From>) {
    return cast<To>(widen(x));
  } else if constexpr (is_complex<From> && is_complex<To>) {
    return To{Real<To>(x.real), Real<To>(x.imag)};
  } else if constexpr (is_complex<From> && is_bool<To>) {
    return (x.real != 0) | (x.imag != 0);
  } else if constexpr (is_complex<From>) {
    return cast<To>(x.real);
  } else if constexpr (is_complex<To>) {
    return To{Real<To>(x), 0};
  } else if constexpr (is_same<To, Half>) {
    return round_to_half(float(x));
  } else if constexpr (is_same<To, BFloat16>) {
    return round_to_bfloat16(float(x));
  } else if constexpr (is_floating<From> && is_same<To, int32>) {
    return int32(x >= From(-0x1p31) && x < From(0x1p31) ? x : From(-0x1p31));
  } else if constexpr (is_floating<From> && is_integer<To>) {
    return To(int64(x >= From(-0x1p63) && x < From(0x1p63) ? x : From(-0x1p63)));
  } else {
    return To(x);
  }
}

}  // namespace tt
