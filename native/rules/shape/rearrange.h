// einops' pattern language, such as "b (h e) ... -> b h e (...)".
#pragma once

#include "rules/axes.h"

namespace tt::rules {

inline constexpr int kLongestPattern = 4096;

// The input is reshaped to `axes`, permuted by `order`, and reshaped to `result`. A dim that is
// neither split nor merged keeps its name.
struct Rearrangement {
  Shape axes;
  Ints order;
  Shape result;
};

// `lengths` gives the sizes of some axes, by their names in the pattern.
Rearrangement rearrangement(const Shape& input, const std::string& pattern, const Shape& lengths);

}  // namespace tt::rules
