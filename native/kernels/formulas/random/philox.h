// Philox4x32-10 (Salmon et al., "Parallel random numbers: as easy as 1, 2, 3"). Any block of a
// stream can be computed alone, so values depend on neither the threads nor the device.
#pragma once

#include "kernels/formulas/basic.h"

namespace tt::math {

// The random bits of one call of a sampler.
struct RandomStream {
  uint64 seed;
  uint64 call;
};

struct RandomBlock {
  TT_INLINE uint64 first_half() const { return uint64(words[1]) << 32 | words[0]; }
  TT_INLINE uint64 second_half() const { return uint64(words[3]) << 32 | words[2]; }

  uint32 words[4];
};

// A round multiplies two of the words, and the next has a key that is larger by these steps.
inline constexpr int kPhiloxRounds = 10;
inline constexpr uint32 kPhiloxFactorA = 0xD2511F53u, kPhiloxFactorC = 0xCD9E8D57u;
inline constexpr uint32 kPhiloxLowStep = 0x9E3779B9u, kPhiloxHighStep = 0xBB67AE85u;

TT_INLINE RandomBlock philox(RandomStream stream, uint64 index) {
  uint32 a = uint32(index), b = uint32(index >> 32);
  uint32 c = uint32(stream.call), d = uint32(stream.call >> 32);
  uint32 key_low = uint32(stream.seed), key_high = uint32(stream.seed >> 32);
#ifndef __CUDACC_RTC__
#pragma GCC unroll 10
#endif
  for (int round = 0; round < kPhiloxRounds; ++round) {
    const uint32 high_a = uint32(uint64(a) * kPhiloxFactorA >> 32), low_a = a * kPhiloxFactorA;
    const uint32 high_c = uint32(uint64(c) * kPhiloxFactorC >> 32), low_c = c * kPhiloxFactorC;
    a = high_c ^ b ^ key_low;
    b = low_c;
    c = high_a ^ d ^ key_high;
    d = low_a;
    key_low += kPhiloxLowStep;
    key_high += kPhiloxHighStep;
  }
  return {{a, b, c, d}};
}

// `T(bits)`, for bits whose top one is clear. Few processors can convert a vector of 64-bit
// integers, so each half becomes the low bits of a double, and only their sum is rounded.
template <Floating T>
TT_INLINE T from_integer(Bits<T> bits) {
  if constexpr (is_single<T>) {
    return T(int32(bits));
  } else {
    const double high = bit_cast<double>(bits >> 32 | bits_of(0x1p84)) - (0x1p84 + 0x1p52);
    return high + bit_cast<double>((bits & 0xffffffffu) | bits_of(0x1p52));
  }
}

// In [0, 1): a multiple of 2^-digits.
template <Floating T>
TT_INLINE T unit_interval(Bits<T> bits, int digits = kFractionBits<T> + 1) {
  constexpr int kAll = kFractionBits<T> + 1;
  const Bits<T> kept = bits >> (8 * sizeof(T) - digits) << (kAll - digits);
  return from_integer<T>(kept) * (kEpsilon<T> / 2);
}

// In (0, 1), and finer near zero, where a logarithm makes the tail of a distribution.
template <Floating T>
TT_INLINE T open_unit_interval(Bits<T> bits) {
  const T scale = T(is_single<T> ? 0x1p-31 : 0x1p-63);
  return at_most((from_integer<T>(bits >> 1) + T(0.5)) * scale, 1 - kEpsilon<T> / 2);
}

TT_INLINE uint64 high_product(uint64 a, uint64 b) {
#ifdef __CUDACC_RTC__
  return __umul64hi(a, b);
#else
  return uint64(static_cast<unsigned __int128>(a) * b >> 64);
#endif
}

// In [0, span), or any 64 bits for a span of 0. All 128 bits are used: the bias is below 2^-64.
TT_INLINE uint64 integer_below(uint64 span, uint64 first_half, uint64 second_half) {
  const uint64 middle = first_half * span;
  const uint64 carry = middle + high_product(second_half, span) < middle;
  return span ? high_product(first_half, span) + carry : first_half;
}

}  // namespace tt::math
