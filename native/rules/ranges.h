// Shapes of evenly spaced values.
#pragma once

#include "rules/axes.h"

namespace tt::rules {

Shape counted(Size start, Size end, Size step);
Shape counted_reals(double start, double end, double step);

}  // namespace tt::rules
