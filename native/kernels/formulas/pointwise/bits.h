// Functions of a number's representation, and of integers alone.
#pragma once

#include "kernels/formulas/basic.h"

namespace tt::math {

template <class T>
TT_INLINE T bitwise_not(T x) {
  if constexpr (is_bool<T>) {
    return !x;
  } else {
    return T(~x);
  }
}

// A count that is negative, or the width or more, shifts everything out.
template <Integer T>
TT_INLINE bool shifts_out(T count) {
  return uint64(int64(count)) >= 8 * sizeof(T);
}

template <Integer T>
TT_INLINE T shift_left(T x, T count) {
  return shifts_out(count) ? T(0) : T(Wrapping<T>(x) << count);
}

template <Integer T>
TT_INLINE T shift_right(T x, T count) {
  return shifts_out(count) ? T(signbit(x) ? -1 : 0) : T(x >> count);
}

template <Integer T>
TT_INLINE uint64 magnitude(T x) {
  return signbit(x) ? 0 - uint64(int64(x)) : uint64(x);
}

TT_INLINE uint64 common_divisor(uint64 a, uint64 b) {
  while (b != 0) {
    const uint64 rest = a % b;
    a = b;
    b = rest;
  }
  return a;
}

template <Integer T>
TT_INLINE T gcd(T a, T b) {
  return T(common_divisor(magnitude(a), magnitude(b)));
}

template <Integer T>
TT_INLINE T lcm(T a, T b) {
  const uint64 divisor = common_divisor(magnitude(a), magnitude(b));
  return divisor == 0 ? T(0) : abs(T(magnitude(a) / divisor * magnitude(b)));
}

// The neighbour of `from` among the numbers of type `Stored`.
template <class Stored, Floating T>
TT_INLINE T next_after(T from, T towards) {
  using Word = typename Choose<is_half<Stored>, uint16, Bits<T>>::Type;
  const Word word = bit_cast<Word>(cast<Stored>(from));
  const bool outwards = flip_sign(towards, bits_of(from)) > abs(from);
  const T stepped = cast<T>(bit_cast<Stored>(Word(outwards ? word + 1 : word - 1)));
  const T next = from == 0 ? copysign(cast<T>(bit_cast<Stored>(Word(1))), towards) : stepped;
  return from < towards ? next : from > towards ? next : isnan(from) ? from : towards;
}

// x = fraction * 2^exponent, with the fraction's magnitude in [0.5, 1).
template <class T>
struct Decomposed {
  T fraction;
  int32 exponent;
};

template <Floating T>
TT_INLINE Decomposed<T> frexp(T x) {
  const bool subnormal = abs(x) < kSmallestNormal<T>, regular = (x != 0) & isfinite(x);
  const Bits<T> bits = bits_of(subnormal ? x * T(0x1p54) : x), field = bits_of(infinity<T>());
  const T fraction = bit_cast<T>((bits & ~field) | bits_of(T(0.5)));
  const int32 exponent = int32((bits & field) >> kFractionBits<T>) - (kExponentBias<T> - 1);
  return {regular ? fraction : x, regular ? exponent - (subnormal ? 54 : 0) : 0};
}

}  // namespace tt::math
