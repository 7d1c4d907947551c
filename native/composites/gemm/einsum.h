#pragma once

#include "core/value.h"

namespace tt::ops {

Tensor einsum_of(const std::string& equation, const Tensors& operands);

// The first half of `pairs` holds dims of `input`, and the second their partners in `other`.
Tensor contracted(const Tensor& input, const Tensor& other, const Ints& pairs);

// The order in which to multiply three or more operands; the Python layer supplies it. Each step
// lists positions among the operands that are left, which it replaces by their product at the end.
// `terms` holds the labels of each operand and then the output's; `sizes` is indexed by label.
extern std::vector<Ints> (*contraction_order)(const std::vector<Ints>& terms, const Ints& sizes);

}  // namespace tt::ops
