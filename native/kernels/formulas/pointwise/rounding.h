// Rounding, and division with a remainder.
#pragma once

#include "kernels/formulas/basic.h"

namespace tt::math {

#define TT_ROUNDING(name)                \
  if constexpr (is_single<T>) {          \
    return TT_LIBM(name##f)(x);          \
  } else if constexpr (is_floating<T>) { \
    return TT_LIBM(name)(x);             \
  } else {                               \
    return x;                            \
  }

template <Ordered T>
TT_INLINE T floor(T x) {
  TT_ROUNDING(floor)
}

template <Ordered T>
TT_INLINE T ceil(T x) {
  TT_ROUNDING(ceil)
}

template <Ordered T>
TT_INLINE T trunc(T x) {
  TT_ROUNDING(trunc)
}

// Ties go to the even neighbour.
template <Ordered T>
TT_INLINE T round(T x) {
  TT_ROUNDING(rint)
}

#undef TT_ROUNDING

// To a multiple of 1 / scale, or of scale. Where scaling overflows there is nothing to round.
template <Floating T>
TT_INLINE T round_scaled(T x, T scale, bool coarse) {
  const T scaled = coarse ? x / scale : x * scale, whole = round(scaled);
  const T result = whole == 0 ? whole : coarse ? whole * scale : whole / scale;
  return isfinite(scaled) ? result : x;
}

template <Ordered T>
TT_INLINE T trunc_divide(T a, T b) {
  if constexpr (is_floating<T>) {
    return trunc(a / b);
  } else {
    // The processor traps on a zero divisor, and on the lowest integer divided by -1. A double
    // holds the narrower integers' quotients well enough, and unlike them divides in vectors.
    using Wide = typename Choose<sizeof(T) == 8, T, double>::Type;
    const bool safe = (b != 0) & (int64(b) != -1);
    const T quotient = T(Wide(a) / Wide(safe ? b : T(1)));
    return safe ? quotient : wrapping_product(a, b);
  }
}

// The nearest whole number to `x * inverse + zero_point`, where NaN counts as zero. With `fused`,
// the product is not rounded before the sum.
TT_INLINE float quantization_step(float x, float inverse, float zero_point, bool fused, float least,
                                  float most) {
  const float number = isnan(x) ? 0.0f : x;
  const float at_once = TT_HAS_FMA ? mul_add(number, inverse, zero_point)
                                   : float(double(number) * inverse + zero_point);
  const float steps = fused ? at_once : number * inverse + zero_point;
  return at_most(at_least(round(steps), least), most);
}

// Whether `moderate_fmod` serves.
template <Floating T>
TT_INLINE bool is_moderate_quotient(T a, T b) {
  if constexpr (!TT_HAS_FMA && !is_single<T>) return false;
  return (abs(a) < abs(b) * by_width<T>(0x1p22, 0x1p51)) & isfinite(b);
}

// The rounded quotient is at most one too large, and the remainder of either is exact.
template <Floating T>
TT_INLINE T moderate_fmod(T a, T b) {
  using Exact = typename Choose<TT_HAS_FMA, T, double>::Type;
  const T rest = T(mul_add<Exact>(-trunc(abs(a / b)), abs(b), abs(a)));
  return copysign(rest < 0 ? rest + abs(b) : rest, a);
}

// With the sign of a.
template <Ordered T>
TT_INLINE T fmod(T a, T b) {
  if constexpr (is_floating<T>) {
    return is_moderate_quotient(a, b) ? moderate_fmod(a, b)
                                      : T(TT_LIBM(fmod)(double(a), double(b)));
  } else {
    return T(a - Wrapping<T>(trunc_divide(a, b)) * b);
  }
}

// Whether truncating the quotient rounded it up, given `rest = fmod(a, b)`.
template <Ordered T>
TT_INLINE bool truncated_upwards(T rest, T b) {
  if constexpr (is_floating<T>) {
    return flip_sign(rest, bits_of(b)) < 0;
  } else {
    return (rest != 0) & signbit(T(rest ^ b));
  }
}

// With the sign of b, from `rest = fmod(a, b)`.
template <Ordered T>
TT_INLINE T floor_remainder(T rest, T b) {
  if constexpr (is_floating<T>) {
    return copysign(truncated_upwards(rest, b) ? rest + b : rest, b);  // for a zero too
  } else {
    return T(rest + b * truncated_upwards(rest, b));  // a branch would be mispredicted
  }
}

// From `rest = fmod(a, b)`, as Python does it: flooring a rounded quotient can be off by one.
template <Ordered T>
TT_INLINE T floor_quotient(T a, T b, T rest) {
  if constexpr (is_floating<T>) {
    const T nearly = (a - rest) / b - (truncated_upwards(rest, b) ? T(1) : T(0));
    const T below = floor(nearly), whole = nearly - below > T(0.5) ? below + 1 : below;
    return b == 0 ? a / b : copysign(whole, a / b);
  } else {
    return T(trunc_divide(a, b) - truncated_upwards(rest, b));
  }
}

}  // namespace tt::math
