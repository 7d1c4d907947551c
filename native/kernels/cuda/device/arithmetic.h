// Arithmetic that several kernels share.
#pragma once

#include "kernels/formulas/complex.h"
#include "kernels/formulas/power.h"

namespace tt::cuda {

// What elements are widened to before they are combined.
template <class T>
using Working = typename math::Choose<is_integer<T> || is_bool<T>, int64, Computed<T>>::Type;

template <class W>
struct Placed {
  W value;
  int64 position;
};

// NVRTC has no option that makes signed integers wrap.
template <class W>
TT_INLINE W wrapping_sum(W a, W b) {
  if constexpr (is_integer<W>) {
    return W(uint64(a) + uint64(b));
  } else {
    return a + b;
  }
}

template <class W>
TT_INLINE W wrapping_product(W a, W b) {
  if constexpr (is_integer<W>) {
    return W(uint64(a) * uint64(b));
  } else {
    return a * b;
  }
}

// Too long to inline at every step of an unrolled loop.
template <class R>
TT_OUTLINE R power(R base, R exponent) {
  return math::pow(base, exponent);
}

}  // namespace tt::cuda
