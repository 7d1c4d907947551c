// The losses of one element.
#pragma once

#include "kernels/formulas/pointwise/logarithm.h"

namespace tt::math {

template <Floating T>
TT_INLINE T huber(T error, T delta) {
  const T size = abs(error);
  return size <= delta ? T(0.5) * size * size : delta * (size - T(0.5) * delta);
}

// Each class's term is computed apart, so that a tiny loss is not lost beside a large logit.
template <Floating T>
TT_INLINE T logistic_loss(T logit, T target, T positive_weight) {
  const T tail = log1p(exp(-abs(logit)));
  return (1 - target) * (at_least(logit, T(0)) + tail) +
         positive_weight * target * (at_least(-logit, T(0)) + tail);
}

template <Floating T>
TT_INLINE T binary_entropy_loss(T probability, T target) {
  return (target - 1) * at_least(log1p(-probability), T(-100)) -
         target * at_least(log(probability), T(-100));
}

}  // namespace tt::math
