#pragma once

#include "core/value.h"

namespace tt::ops {

Tensor evenly_spaced(const Scalar& start, const Scalar& end, const TensorType& type);
Tensor evenly_spaced_powers(const Scalar& start, const Scalar& end, double base,
                            const TensorType& type);

}  // namespace tt::ops
