#pragma once

#include "core/tensor.h"

namespace tt::cpu {

void is_in(const Tensor& result, const Tensor& elements, const Tensor& candidates, bool invert);

}  // namespace tt::cpu
