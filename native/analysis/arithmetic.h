// Arithmetic on polynomial sizes.
#pragma once

#include "analysis/polynomial.h"

namespace tt::analysis {

Size add(Size left, Size right, int64 times = 1);
inline Size subtract(Size left, Size right) { return add(left, right, -1); }
inline Size negate(Size size) { return add(0, size, -1); }
Size multiply(Size left, Size right);
Size floor_divide(Size dividend, Size divisor);
// `left sign right`, for the operators of the shape grammar.
Size calculate(std::string_view sign, Size left, Size right);

// Both sizes, divided by the product that all their terms share.
std::pair<Size, Size> cancel(Size left, Size right);
// Turns `heads*(d//heads)` back into `d`, for the quotients that leave no remainder.
Size undivided(Size size, const Atoms& exact);

using Substitution = std::vector<std::pair<const Atom*, Size>>;
Size substitute(Size size, const Substitution& values);
// Its value for these values of the variables; nothing if that overflows or divides by zero.
std::optional<__int128> sample(Size size, const std::function<int64(const Atom*)>& value_of);

}  // namespace tt::analysis
