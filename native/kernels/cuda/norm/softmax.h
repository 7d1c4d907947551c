#pragma once

#include "core/tensor.h"
#include "kernels/cpu/norm/softmax.h"

namespace tt::cuda {

void softmax(const Tensor& result, const Tensor& input, int64 dim, bool log);
void softmax_backward(const Tensor& result, const Tensor& grad, const Tensor& output, int64 dim,
                      bool log);

void class_losses(const Tensor& losses, const Tensor& weights, const Tensor& input,
                  const cpu::ClassTargets& targets);
void class_losses_backward(const Tensor& result, const Tensor& grad, const Tensor& input,
                           const cpu::ClassTargets& targets);

}  // namespace tt::cuda
