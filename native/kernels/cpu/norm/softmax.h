// Softmax and the losses over classes.
#pragma once

#include "core/tensor.h"

namespace tt::cpu {

void softmax(const Tensor& result, const Tensor& input, int64 dim, bool log);
void softmax_backward(const Tensor& result, const Tensor& grad, const Tensor& output, int64 dim,
                      bool log);

struct ClassTargets {
  const Tensor& classes;  // has the input's other dims
  const Tensor& weight;   // of each class; optional
  int64 dim;
  int64 ignore_index;
  bool from_logits;  // else the input holds log-probabilities
};

// For each target its weight, and that times minus its log-probability, in the computed dtype.
void class_losses(const Tensor& losses, const Tensor& weights, const Tensor& input,
                  const ClassTargets& targets);
// `grad` has the computed dtype. `input` is read only when it holds logits.
void class_losses_backward(const Tensor& result, const Tensor& grad, const Tensor& input,
                           const ClassTargets& targets);

}  // namespace tt::cpu
