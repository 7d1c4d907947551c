#pragma once

#include "core/value.h"

namespace tt::ops {

Tensor attend(const Tensor& query, const Tensor& key, const Tensor& value, const Tensor& mask,
              double dropout_p, bool is_causal, const std::optional<double>& scale,
              bool enable_gqa);

// By query, key, value and mask.
Results attention_gradients(const Tensor& grad, const Tensor& output, const Tensor& statistics,
                            const Tensor& query, const Tensor& key, const Tensor& value,
                            const Tensor& mask, int64 seed, double dropout_p, bool is_causal,
                            double scale, bool mask_needed);

}  // namespace tt::ops
