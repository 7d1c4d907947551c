// The order that sorting and searching use: NaN comes after every number.
#pragma once

#include "kernels/formulas/basic.h"

namespace tt::math {

// Unsigned integers in the order of the values, so that one algorithm serves every dtype.
template <class T>
TT_INLINE uint64 key_of(T x) {
  if constexpr (is_floating<T>) {
    const Bits<T> bits = bits_of(x + 0);  // which turns -0 into 0
    const Bits<T> flipped = Bits<T>(SignedBits<T>(bits) >> (8 * sizeof(T) - 1)) | kSignBit<T>;
    return x != x ? bits_of(not_a_number<T>()) | kSignBit<T> : bits ^ flipped;
  } else {
    return uint64(int64(x)) ^ (uint64(1) << 63);
  }
}

// How many of [0, length) `precedes`, which holds for the first ones only. It does not branch.
template <class Precedes>
TT_INLINE int64 count_preceding(int64 length, const Precedes& precedes) {
  if (length <= 0) return 0;
  int64 first = 0;
  for (; length > 1; length -= length / 2) {
    first += length / 2 & -int64(precedes(first + length / 2 - 1));
  }
  return first + precedes(first);
}

// `sorted[i]` gives a T.
template <class T, class Sorted>
TT_INLINE int64 insertion_point(const Sorted& sorted, int64 length, T value, bool right) {
  if (value != value) return length;
  return count_preceding(length,
                         [&](int64 i) { return right ? sorted[i] <= value : sorted[i] < value; });
}

// Among `count` + 1 rising edges, or -1. With `evenly`, only the outer edges are read.
template <Floating T>
TT_INLINE int64 bin_of(T value, const T* edges, int64 count, bool evenly) {
  const T low = edges[0], high = edges[count];
  if (!(value >= low && value <= high) || count == 0) return -1;
  const int64 share = cast<int64>((value - low) * T(count) / (high - low));
  const int64 guess = at_most(at_least(share, int64(0)), count - 1);
  if (evenly || (edges[guess] <= value && value < edges[guess + 1])) return guess;
  return insertion_point(edges, count, value, true) - 1;
}

}  // namespace tt::math
