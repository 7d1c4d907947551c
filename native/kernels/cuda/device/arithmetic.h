// Arithmetic that several kernels share.
#pragma once

#include "kernels/formulas/complex.h"
#include "kernels/formulas/pointwise/power.h"

namespace tt::cuda {

// What elements are widened to before they are combined.
template <class T>
using Working = typename math::Choose<is_integer<T> || is_bool<T>, int64, Computed<T>>::Type;

template <class W>
struct Placed {
  W value;
  int64 position;
};

using math::wrapping_product;
using math::wrapping_sum;

// Kept out of line, since it is too long to repeat at every step of an unrolled loop.
template <class R>
TT_OUTLINE R power(R base, R exponent) {
  return math::pow(base, exponent);
}

}  // namespace tt::cuda
