#pragma once

#include <optional>

#include "core/scalar.h"
#include "core/tensor.h"

namespace tt::cuda {

void ramp(const Tensor& result, const Scalar& first, const Scalar& step,
          const std::optional<Scalar>& last = std::nullopt);

}  // namespace tt::cuda
