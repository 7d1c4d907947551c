#pragma once

#include "core/value.h"

namespace tt::ops {

Tensor evenly_spaced(const Scalar& start, const Scalar& end, const TensorType& type);
Tensor evenly_spaced_powers(const Scalar& start, const Scalar& end, double base,
                            const TensorType& type);

// a0 - a1 cos(2 pi x) + a2 cos(4 pi x), with x from 0 to 1 across the window.
Tensor cosine_taper(bool periodic, double a0, double a1, double a2, const TensorType& type);
Tensor triangular_taper(bool periodic, const TensorType& type);
Tensor kaiser_taper(bool periodic, double beta, const TensorType& type);

}  // namespace tt::ops
