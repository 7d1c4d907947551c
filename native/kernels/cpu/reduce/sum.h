#pragma once

#include "core/tensor.h"

namespace tt::cpu {

// `result` and `dims` are as `reduce` takes them. Integers sum into int64 or their own dtype.
void sum(const Tensor& result, const Tensor& input, const Ints& dims);

}  // namespace tt::cpu
