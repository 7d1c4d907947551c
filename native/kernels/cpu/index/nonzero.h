#pragma once

#include "core/tensor.h"

namespace tt::cpu {

// Allocates `result`, with a row of coordinates for each true element, in row-major order.
void nonzero(const Tensor& result, const Tensor& mask);

}  // namespace tt::cpu
