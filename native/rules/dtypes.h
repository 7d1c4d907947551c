// Which dtypes meet, and which come out.
#pragma once

#include "core/scalar.h"

namespace tt::rules {

// The dtype that two operands share. There is no promotion.
DTypes agreed_dtype(DTypes a, DTypes b);
// What is left of `dtype` among those that an operation takes. `what` names the argument.
DTypes accepted_dtype(DTypes dtype, DTypes taken, const char* what = nullptr);
// A Python number may be stored in a tensor if its kind and size fit.
void require_fit(const Scalar& number, DTypes dtype);

// Result dtypes.
DTypes real_of(DTypes dtype);
DTypes complex_of(DTypes dtype);
// Sums of bools and integers are int64.
DTypes summed(DTypes dtype);

}  // namespace tt::rules
