#pragma once

#include "core/value.h"
#include "rules/broadcast.h"

namespace tt::rules {

// The weight's shape, which its gradient and its state must share. Null is state that is not kept.
Shape stepped(const Shape& weight, std::initializer_list<const Shape*> others);
// The weight's dtype, which its state must share, or be float32 beside a weight of 16 bits.
DTypes stepped_dtype(DTypes dtype, std::initializer_list<DTypes> state);
void require_step_number(Size step);

}  // namespace tt::rules
