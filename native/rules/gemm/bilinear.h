#pragma once

#include "rules/broadcast.h"

namespace tt::rules {

Shape bilinear_shape(const Shape& input1, const Shape& input2, const Shape& weight,
                     const Shape* bias);

}  // namespace tt::rules
