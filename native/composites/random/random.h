// Samplers that are made of others, and so serve every device.
#pragma once

#include "core/generator.h"
#include "core/value.h"

namespace tt::ops {

// A shuffle is sequential, so the host makes it for every device.
Tensor random_order(const TensorType& type, Generator* generator);
Tensor normal_draws(const Operand& mean, const Operand& deviation, const TensorType& type,
                    Generator* generator);
Tensor categories_drawn(const Tensor& input, int64 count, bool replacement, Generator* generator);
[[noreturn]] Results refuse_gamma_curvature();

}  // namespace tt::ops
