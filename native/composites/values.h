// For composites whose arguments are only valid for some values.
#pragma once

#include <optional>

#include "core/scalar.h"
#include "core/tensor.h"

namespace tt::ops {

// The only element of a tensor, on any device that has data.
Scalar value_of(const Tensor& tensor);
// Refuses NaN too. Empty tensors and those on the meta device pass.
void require_within(const Tensor& tensor, int64 least, std::optional<int64> most, const char* what);

}  // namespace tt::ops
