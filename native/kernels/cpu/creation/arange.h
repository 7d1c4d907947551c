#pragma once

#include <optional>

#include "core/scalar.h"
#include "core/tensor.h"

namespace tt::cpu {

// Element i is `first + i * step`: exact for integers, and else worked out in double precision.
// With `last`, the second half counts back from it, so that both ends are exact.
void fill_arange(const Tensor& result, const Scalar& first, const Scalar& step,
                 const std::optional<Scalar>& last = std::nullopt);

}  // namespace tt::cpu
