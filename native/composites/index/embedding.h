#pragma once

#include "core/value.h"

namespace tt::ops {

// Shrinks the rows that `input` names to at most that norm, in place and with no history.
const Tensor& with_rows_bounded(const Tensor& weight, const Tensor& input,
                                std::optional<double> max_norm, double norm_type);
Tensor embedding_gradient(const Tensor& grad, const Tensor& input, const TensorType& weight,
                          std::optional<int64> padding_idx, bool scale_grad_by_freq);

Tensor one_hot_rows(const Tensor& classes, int64 num_classes);

}  // namespace tt::ops
