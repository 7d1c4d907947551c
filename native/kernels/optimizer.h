// Optimiser steps, described for any device's kernel.
#pragma once

#include "core/value.h"
#include "kernels/formulas/fused/optimizer.h"

namespace tt {

// The constructor checks that its tensors can be updated together, and bumps their versions.
struct OptimizerStep {
  math::OptimizerRule rule;
  math::OptimizerSettings<double> settings;
  // The weight, the gradient and the state, all of one type. Each part of a complex number is an
  // element of its own.
  SmallVector<Tensor, math::kMaxStepTensors> tensors;

  bool writes(int tensor) const { return tensor != 1 || math::clears_gradient(rule); }
};

// `tensors` may end in or hold empty ones, for state that is not kept.
OptimizerStep sgd_step_of(const Tensors& tensors, double lr, double momentum, double dampening,
                          double weight_decay, bool nesterov, bool maximize);
OptimizerStep adam_step_of(const Tensors& tensors, int64 step, double lr, double beta1,
                           double beta2, double eps, double weight_decay, bool decoupled,
                           bool maximize);
OptimizerStep rmsprop_step_of(const Tensors& tensors, double lr, double alpha, double eps,
                              double weight_decay, double momentum, bool maximize);
OptimizerStep clipped_adam_step_of(const Tensors& tensors, double batch_size, double lr,
                                   double clip, double beta_m, double beta_v, int64 step,
                                   double eps);
OptimizerStep clipped_rmsprop_step_of(const Tensors& tensors, double batch_size, double lr,
                                      double clip, double weight_decay, double decay, double eps);

}  // namespace tt
