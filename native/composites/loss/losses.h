// Every `weight` is optional.
#pragma once

#include "core/value.h"

namespace tt::ops {

Tensor times_if_given(const Tensor& losses, const Tensor& weight);
Tensor weighted_loss(const Tensor& losses, const Tensor& weight, const std::string& reduction);

Tensor logistic_error_gradient(const Tensor& grad, const Tensor& input, const Operand& target,
                               const Operand& positive_weight);
Tensor binary_cross_entropy_of(const Tensor& input, const Tensor& target, const Tensor& weight,
                               const std::string& reduction);
Tensor kl_divergence(const Tensor& input, const Tensor& target, const std::string& reduction,
                     bool log_target);

}  // namespace tt::ops
