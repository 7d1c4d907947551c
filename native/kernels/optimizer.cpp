#include "kernels/optimizer.h"

#include <cmath>

#include "core/overlap.h"

namespace tt {
namespace {

using math::OptimizerRule;
using Settings = math::OptimizerSettings<double>;

OptimizerStep checked_step(OptimizerRule rule, const Settings& settings, const Tensors& tensors) {
  OptimizerStep step{rule, settings, {}};
  for (const Tensor& tensor : tensors) {
    if (tensor) step.tensors.push_back(tensor);
  }
  // The dispatcher has already checked the weight, which is tensor 0.
  for (int i = 1; i < step.tensors.size(); ++i) {
    const Tensor& tensor = step.tensors[i];
    require(!step.writes(i) || !(tensor->storage->read_only || overlaps_itself(tensor)),
            ErrorKind::Value, "a tensor that the step changes is read-only or expanded");
    for (int j = 1; j < i; ++j) {
      require(!may_overlap(tensor, step.tensors[j]), ErrorKind::Value,
              "the gradient and the state must not share memory");
    }
  }
  for (int i = 1; i < step.tensors.size(); ++i) step.tensors[i]->storage->version += step.writes(i);
  return step;
}

Settings descent(double lr, double weight_decay, bool maximize) {
  return {.rate = lr, .grad_divisor = maximize ? -1.0 : 1.0, .decay = weight_decay, .shrink = 1};
}

Settings with_mean_square(Settings settings, double keep, double eps) {
  settings.square_keep = keep;
  settings.square_take = 1 - keep;
  settings.eps = eps;
  return settings;
}

Settings with_moments(Settings settings, int64 step, double beta1, double beta2, double eps) {
  settings.mean_keep = beta1;
  settings.mean_take = 1 - beta1;
  settings.rate /= 1 - std::pow(beta1, double(step));
  settings.root_correction = 1 / std::sqrt(1 - std::pow(beta2, double(step)));
  return with_mean_square(settings, beta2, eps);
}

}  // namespace

OptimizerStep sgd_step_of(const Tensors& tensors, double lr, double momentum, double dampening,
                          double weight_decay, bool nesterov, bool maximize) {
  Settings settings = descent(lr, weight_decay, maximize);
  settings.mean_keep = settings.momentum = momentum;
  settings.mean_take = 1 - dampening;
  settings.lookahead = nesterov;
  return checked_step(tensors[2] ? OptimizerRule::SgdMomentum : OptimizerRule::Sgd, settings,
                      tensors);
}

OptimizerStep adam_step_of(const Tensors& tensors, int64 step, double lr, double beta1,
                           double beta2, double eps, double weight_decay, bool decoupled,
                           bool maximize) {
  Settings settings = descent(lr, decoupled ? 0 : weight_decay, maximize);
  if (decoupled) settings.shrink = 1 - lr * weight_decay;
  return checked_step(tensors[4] ? OptimizerRule::AmsGrad : OptimizerRule::Adam,
                      with_moments(settings, step, beta1, beta2, eps), tensors);
}

OptimizerStep rmsprop_step_of(const Tensors& tensors, double lr, double alpha, double eps,
                              double weight_decay, double momentum, bool maximize) {
  Settings settings = with_mean_square(descent(lr, weight_decay, maximize), alpha, eps);
  settings.momentum = momentum;
  const int variant = 2 * bool(tensors[3]) + bool(tensors[4]);
  return checked_step(OptimizerRule(int(OptimizerRule::RmsProp) + variant), settings, tensors);
}

OptimizerStep clipped_adam_step_of(const Tensors& tensors, double batch_size, double lr,
                                   double clip, double beta_m, double beta_v, int64 step,
                                   double eps) {
  const Settings settings{.rate = lr, .grad_divisor = batch_size, .clip = clip};
  return checked_step(OptimizerRule::ClippedAdam, with_moments(settings, step, beta_m, beta_v, eps),
                      tensors);
}

OptimizerStep clipped_rmsprop_step_of(const Tensors& tensors, double batch_size, double lr,
                                      double clip, double weight_decay, double decay, double eps) {
  const Settings settings{
      .rate = lr, .grad_divisor = batch_size, .clip = clip, .decay = weight_decay};
  return checked_step(OptimizerRule::ClippedRmsProp, with_mean_square(settings, decay, eps),
                      tensors);
}

}  // namespace tt
