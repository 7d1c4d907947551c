#pragma once

#include "rules/broadcast.h"

namespace tt::rules {

// A row of `weight` for each bag.
Shape bagged_shape(const Shape& input, const Shape& weight, const Shape* offsets,
                   bool include_last_offset);
void require_bag_mode(const std::string& mode, bool has_weights, bool scale_grad_by_freq);

}  // namespace tt::rules
