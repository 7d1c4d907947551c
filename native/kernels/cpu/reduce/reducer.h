// The one loop behind every reduction. sum.h and reduce.h have the kernels that call it.
#pragma once

#include "core/tensor.h"
#include "kernels/cpu/reduce/fold.h"

namespace tt::cpu {

struct Reduction {
  Combine combine;
  Term term = Term::Itself;
  // For terms that take one: laid out like the result, in `working_dtype` of the input. It may be
  // the result.
  const Tensor* center = nullptr;
  double divisor = 1;  // of an inexact total
  Finish finish = Finish::Nothing;
  double exponent = 2;
  bool must_be_finite = false;  // whether an infinite or NaN total counts as out of range
};

// Combines the terms pairwise, in an order that the thread count does not affect. `dims` are
// distinct and not negative. `result` is contiguous and has the other dims in order. Its dtype is
// that of the terms or, if they are int64 or float32, a narrower one of the same kind.
// A sum of powers that leaves the range of its type is NaN, and the call then returns false.
bool reduce(const Tensor& result, const Tensor& input, const Ints& dims, const Reduction& how);

}  // namespace tt::cpu
