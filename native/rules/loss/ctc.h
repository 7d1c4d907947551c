#pragma once

#include "rules/broadcast.h"

namespace tt::rules {

// One loss for each sequence. Each of the lengths is given as its shape, also if it is a list.
Shape ctc_samples(const Shape& log_probs, const Shape& targets, const Shape& input_lengths,
                  const Shape& target_lengths);
void require_blank(const Shape& log_probs, Size blank);
inline Shape shape_of_list(const Sizes& items) { return {Dim(items.size())}; }

}  // namespace tt::rules
