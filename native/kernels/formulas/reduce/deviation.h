// Sums of squares, and standardising by them, for numbers whose squares the type cannot hold.
#pragma once

#include "kernels/formulas/basic.h"

namespace tt::math {

// A sum of squares that has overflowed comes into range once its numbers are divided by this, and
// one that is tiny once they are multiplied by it. As a power of two, it rounds nothing.
template <Floating T>
TT_INLINE constexpr T rescaling() {
  return by_width<T>(0x1p88, 0x1p600);
}

template <Floating T>
TT_INLINE constexpr T least_normal() {
  return by_width<T>(0x1p-126, 0x1p-1022);
}

// Below this, a mean of squares may have lost digits to underflow.
template <Floating T>
TT_INLINE constexpr T least_exact_square() {
  return by_width<T>(0x1p-102, 0x1p-969);
}

// 1 / sqrt(deviation ^ 2 + eps).
template <Floating T>
TT_INLINE T inverse_of_deviation(T deviation, T eps) {
  const T root = sqrt(deviation * deviation + eps);
  return 1 / ((eps == 0) | (deviation > by_width<T>(0x1p60, 0x1p500)) ? deviation : root);
}

// (x - mean) * scale, even if the difference overflows.
template <Floating T>
TT_INLINE T scaled_offset(T x, T mean, T scale) {
  return mul_add(x, T(0.5), mean * T(-0.5)) * scale * 2;
}

}  // namespace tt::math
