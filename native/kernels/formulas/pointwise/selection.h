// Formulas that choose among their operands, or compare them.
#pragma once

#include "kernels/formulas/complex.h"

namespace tt::math {

template <Ordered T>
TT_INLINE T clamp(T x, bool has_min, T min, bool has_max, T max) {
  const T raised = has_min ? maximum(x, min) : x;
  return has_max ? minimum(raised, max) : raised;
}

// Measured from the nearer end, so that both ends are exact.
template <class T>
TT_INLINE T lerp(T start, T end, T weight) {
  const bool early = abs(weight) < 0.5f;
  return (early ? start : end) + (early ? weight : weight - 1) * (end - start);
}

template <class T>
TT_INLINE T replace_nonfinite(T x, Real<T> nan, Real<T> posinf, Real<T> neginf) {
  if constexpr (is_complex<T>) {
    return {replace_nonfinite(x.real, nan, posinf, neginf),
            replace_nonfinite(x.imag, nan, posinf, neginf)};
  } else {
    return isfinite(x) ? x : x > 0 ? posinf : x < 0 ? neginf : nan;
  }
}

template <class T>
TT_INLINE bool is_close(T a, T b, FloatParameter<T> relative, FloatParameter<T> absolute,
                        bool equal_nan) {
  using Inexact = typename Choose<is_floating<T> || is_complex<T>, T, double>::Type;
  const FloatParameter<T> error = abs(cast<Inexact>(a) - cast<Inexact>(b));
  const bool within = isfinite(error) & (error <= absolute + relative * abs(cast<Inexact>(b)));
  return (a == b) | within | (equal_nan & isnan(a) & isnan(b));
}

}  // namespace tt::math
