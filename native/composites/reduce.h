#pragma once

#include "core/value.h"

namespace tt::ops {

// A reduction's result or gradient with the reduced dims back at size 1, so that it broadcasts.
Tensor unreduced(const Tensor& reduction, const Shape& input, const std::optional<Ints>& dims);

}  // namespace tt::ops
