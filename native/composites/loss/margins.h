#pragma once

#include "core/value.h"

namespace tt::ops {

Tensor hinge_embedding_losses(const Tensor& input, const Tensor& target, double margin);
Tensor multi_margin(const Tensor& input, const Tensor& target, int64 power, double margin,
                    const Tensor& weight, const std::string& reduction);
Tensor multilabel_margin(const Tensor& input, const Tensor& target, const std::string& reduction);

}  // namespace tt::ops
