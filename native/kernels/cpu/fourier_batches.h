#pragma once

#include "core/tensor.h"
#include "rules/fourier.h"

namespace tt::cpu {

// As `fourier`, where each dim has many short lines.
// False, with nothing done, for any other transform.
bool transform_in_lanes(const Tensor& result, const Tensor& input, Transform kind,
                        const Ints& sizes, const Ints& dims, bool inverse, Divisor divisor);

}  // namespace tt::cpu
