// What some pointwise operations demand beyond broadcasting.
#pragma once

#include "core/type.h"

namespace tt::rules {

// complex128 if either is complex, else float64.
DTypes doubled(DTypes a, DTypes b);
// An exponent is an integer, or of its base's dtype.
void require_exponent(DTypes base, DTypes exponent);

void require_at_least(Size number, int64 least, const char* name);
void require_at_most(Size number, int64 most, const char* name);
void require_tolerances(double relative, double absolute);
void require_one_element(const Shape& shape);
void require_a_bound(const Shape* min, const Shape* max);

}  // namespace tt::rules
