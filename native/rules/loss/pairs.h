// The shapes, before their reduction, of losses that have a third tensor.
#pragma once

#include "rules/broadcast.h"

namespace tt::rules {

// These three broadcast tensors of equal rank.
Shape ranked_pairs(const Shape& input1, const Shape& input2, const Shape& target);
Shape compared_vectors(const Shape& input1, const Shape& input2, const Shape& target);
Shape triplets(const Shape& anchor, const Shape& positive, const Shape& negative);

Shape with_variance(const Shape& input, const Shape& target, const Shape& var);

}  // namespace tt::rules
