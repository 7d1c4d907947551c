// Shapes of evenly spaced values.
#pragma once

#include "core/scalar.h"
#include "rules/axes.h"

namespace tt::rules {

Shape counted(Size start, Size end, Size step);
Shape counted_reals(double start, double end, double step);
// An integer dtype takes only whole numbers.
void require_whole(double start, double end, double step, std::optional<DType> dtype);
// A vector of `length`, which is the argument named `what`.
Shape vector_of(Size length, const char* what);
// The dtype of `linspace`, where none is asked for; and the check of one that is.
DTypes spaced_dtype(const Scalar& start, const Scalar& end);
void require_holds_ends(const Scalar& start, const Scalar& end, std::optional<DType> dtype);

}  // namespace tt::rules
