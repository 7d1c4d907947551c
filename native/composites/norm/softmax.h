// Softmax and the losses over classes. Gradients use one fused kernel, unless they are themselves
// to be differentiated.
#pragma once

#include "core/value.h"

namespace tt::ops {

Tensor softmax_gradient(const Tensor& grad, const Tensor& result, int64 dim, bool logged);
Tensor class_losses_gradient(const Tensor& grad, const Tensor& input, const Tensor& target,
                             const Tensor& weight, int64 ignore_index, bool from_logits);

// `reduction` is "none", "mean" or "sum".
Tensor reduced_loss(const Tensor& losses, const std::string& reduction);
// Its mean divides by the sum of the weights.
Tensor reduced_by_weight(const Tensor& losses, const Tensor& weights, const std::string& reduction);
void require_constant(const Tensor& tensor, const char* what);

Tensor indexed_loss(const Tensor& input, const Tensor& target, const Tensor& weight,
                    int64 ignore_index, const std::string& reduction, bool from_logits);
Tensor cross_entropy_of(const Tensor& input, const Tensor& target, const Tensor& weight,
                        int64 ignore_index, const std::string& reduction, double smoothing);

}  // namespace tt::ops
