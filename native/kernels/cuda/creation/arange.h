#pragma once

#include <optional>

#include "core/scalar.h"
#include "core/tensor.h"

namespace tt::cuda {

void fill_arange(const Tensor& result, const Scalar& first, const Scalar& step,
                 const std::optional<Scalar>& last = std::nullopt);

}  // namespace tt::cuda
