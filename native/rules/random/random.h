// The arguments that samplers take.
#pragma once

#include "rules/axes.h"

namespace tt::rules {

// `what` names the argument. NaN passes none of these.
void require_chance(double value, const char* what);
void require_positive_number(double value, const char* what);
void require_deviation(double value);
void require_interval(double low, double high, DTypes dtype);
void require_integer_range(Size low, std::optional<Size> high, DTypes dtype);

Shape permutation_of(Size n, DTypes dtype);
Shape drawn_categories(const Shape& weights, Size count, bool replacement);

}  // namespace tt::rules
