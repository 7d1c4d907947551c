#pragma once

#include "rules/broadcast.h"

namespace tt::rules {

// The weight's shape, which its gradient and its state must share. Null is state that is not kept.
Shape stepped(const Shape& weight, std::initializer_list<const Shape*> others);
void require_step_number(Size step);

}  // namespace tt::rules
