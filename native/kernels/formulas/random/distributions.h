// Distributions whose parameters are numbers. Element i, counted in row-major order, is made from
// the i-th `Bits<T>` of the stream; an integer takes the i-th whole block.
#pragma once

#include "kernels/formulas/pointwise/logarithm.h"
#include "kernels/formulas/pointwise/rounding.h"
#include "kernels/formulas/pointwise/trigonometry.h"
#include "kernels/formulas/random/philox.h"

namespace tt::math {

enum class Law { Uniform, Normal, LogNormal, Exponential, Cauchy, Geometric, Bernoulli, Integer };

// A draw is `location + scale * standard`, before any final step such as `exp`.
struct Distribution {
  Law law;
  double location = 0;
  double scale = 1;
  double bound = 0;  // Uniform: the largest result. Bernoulli: the chance of `scale`, else of 0.
  int digits = 0;    // Uniform: the precision of the result's dtype
  int64 lowest = 0;  // Integer
  uint64 span = 0;   // Integer
};

template <class T>
struct DrawnPair {
  T first, second;
};

// By the Box-Muller transform.
template <Floating T>
TT_INLINE DrawnPair<T> standard_normals(Bits<T> x, Bits<T> y) {
  const T radius = sqrt(-2 * split_log(open_unit_interval<T>(x)).natural());
  // The angle is a count of quarter turns and a rest of at most half of one.
  const T rest = (unit_interval<T>(y) - T(0.5)) * T(kPi / 2);
  return {radius * sine_of(Angle<T>{y, rest, 0}), radius * sine_of(Angle<T>{y + 1, rest, 0})};
}

template <Floating T>
TT_INLINE T standard_exponential(Bits<T> bits) {
  return -split_log(open_unit_interval<T>(bits)).natural();
}

template <Law kLaw, Floating T>
TT_INLINE T draw_one(const Distribution& d, Bits<T> bits) {
  const T location = T(d.location), scale = T(d.scale);
  if constexpr (kLaw == Law::Uniform) {
    return at_most(location + scale * unit_interval<T>(bits, d.digits), T(d.bound));
  } else if constexpr (kLaw == Law::Exponential) {
    return scale * standard_exponential<T>(bits);
  } else if constexpr (kLaw == Law::Cauchy) {
    const T slope = moderate_tan(open_unit_interval<T>(bits) * T(kPi / 2));
    return location + scale * flip_sign(1 / abs(slope), bits << (8 * sizeof(T) - 1));
  } else if constexpr (kLaw == Law::Geometric) {
    return at_least(ceil(scale * standard_exponential<T>(bits)), T(1));
  } else {
    return open_unit_interval<T>(bits) < T(d.bound) ? scale : T(0);
  }
}

// Elements 2j and 2j + 1.
template <Law kLaw, Floating T>
TT_INLINE DrawnPair<T> draw_pair(const Distribution& d, Bits<T> x, Bits<T> y) {
  if constexpr (kLaw == Law::Normal) {
    const auto [first, second] = standard_normals<T>(x, y);
    return {T(d.location) + T(d.scale) * first, T(d.location) + T(d.scale) * second};
  } else if constexpr (kLaw == Law::LogNormal) {
    const auto [first, second] = draw_pair<Law::Normal, T>(d, x, y);
    return {exp(first), exp(second)};
  } else {
    return {draw_one<kLaw, T>(d, x), draw_one<kLaw, T>(d, y)};
  }
}

TT_INLINE int64 draw_integer(const Distribution& d, uint64 first_half, uint64 second_half) {
  return int64(uint64(d.lowest) + integer_below(d.span, first_half, second_half));
}

}  // namespace tt::math
