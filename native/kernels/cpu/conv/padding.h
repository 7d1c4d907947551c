#pragma once

#include "core/value.h"

namespace tt::cpu {

// `pad` holds pairs from the last dim on. None is negative or more than `mode` can give, and the
// input has at least one dim and one element.
void pad_rows(const Tensor& result, const Tensor& input, const Ints& pad, const std::string& mode,
              const Scalar& value);

}  // namespace tt::cpu
