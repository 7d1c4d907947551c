#pragma once

#include "rules/axes.h"

namespace tt::rules {

// No dims, or an empty list of them, means all.
Shape reduced(const Shape& input, const std::optional<Ints>& dims, bool keepdim);
// The same dims as indices, for kernels and gradients.
Ints reduced_dims(int rank, const std::optional<Ints>& dims);

}  // namespace tt::rules
