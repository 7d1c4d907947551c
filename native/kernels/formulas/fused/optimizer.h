// One optimiser step of one weight.
#pragma once

#include "kernels/formulas/basic.h"

namespace tt::math {

enum class OptimizerRule {
  Sgd,
  SgdMomentum,
  Adam,
  AmsGrad,
  RmsProp,
  RmsPropMomentum,
  CenteredRmsProp,
  CenteredRmsPropMomentum,
  // These two leave alone a weight whose gradient is zero, and clear the gradient.
  ClippedAdam,
  ClippedRmsProp,
};
inline constexpr int kStepRules = 10;
inline constexpr int kMaxStepTensors = 5;

template <class T>
struct OptimizerSettings {
  T rate;
  T grad_divisor;  // -1 to maximise; the batch size, for the clipped rules
  T clip;
  T decay;   // the share of the weight that joins the gradient
  T shrink;  // what the weight is multiplied by first
  // An average becomes `keep * average + take * new`. Both are rounded from doubles.
  T mean_keep, mean_take;
  T square_keep, square_take;
  T root_correction;  // undoes the bias of the mean square's root
  T momentum;
  T lookahead;  // 1 for Nesterov's momentum, else 0
  T eps;
};

template <class T>
TT_INLINE OptimizerSettings<T> rounded_settings(const OptimizerSettings<double>& s) {
  return {T(s.rate),        T(s.grad_divisor),    T(s.clip),      T(s.decay),
          T(s.shrink),      T(s.mean_keep),       T(s.mean_take), T(s.square_keep),
          T(s.square_take), T(s.root_correction), T(s.momentum),  T(s.lookahead),
          T(s.eps)};
}

constexpr bool clears_gradient(OptimizerRule rule) { return rule >= OptimizerRule::ClippedAdam; }

// `a`, `b` and `c` are the rule's state, in the order of its declaration; it touches no others.
template <OptimizerRule kRule, Floating T>
TT_INLINE void take_step(const OptimizerSettings<T>& s, T& weight, T& grad, T& a, T& b, T& c) {
  using enum OptimizerRule;
  const T w = weight;
  if constexpr (kRule == ClippedAdam || kRule == ClippedRmsProp) {
    const bool moves = grad != 0;
    const T g = at_most(at_least(grad / s.grad_divisor, -s.clip), s.clip);
    if constexpr (kRule == ClippedAdam) {
      const T old_mean = a, mean = s.mean_keep * old_mean + s.mean_take * g;
      const T old_square = b, square = s.square_keep * old_square + s.square_take * g * g;
      weight = moves ? w - s.rate * mean / (sqrt(square) * s.root_correction + s.eps) : w;
      a = moves ? mean : old_mean;
      b = moves ? square : old_square;
    } else {
      const T old_square = a, square = s.square_keep * old_square + s.square_take * g * g;
      weight = moves ? w - (s.rate * g / sqrt(square + s.eps) + s.decay * w) : w;
      a = moves ? square : old_square;
    }
    grad = 0;
  } else {
    // The divisor is 1 or -1 here. No decay must add nothing, even to an infinite weight.
    const T g = grad * s.grad_divisor + (s.decay == 0 ? T(0) : s.decay * w);
    if constexpr (kRule == Sgd) {
      weight = w - s.rate * g;
    } else if constexpr (kRule == SgdMomentum) {
      const T velocity = s.mean_keep * a + s.mean_take * g;
      a = velocity;
      weight = w - s.rate * (s.lookahead == 0 ? velocity : g + s.momentum * velocity);
    } else if constexpr (kRule == Adam || kRule == AmsGrad) {
      const T mean = s.mean_keep * a + s.mean_take * g;
      T square = s.square_keep * b + s.square_take * g * g;
      a = mean;
      b = square;
      if constexpr (kRule == AmsGrad) c = square = maximum(c, square);
      weight = w * s.shrink - s.rate * mean / (sqrt(square) * s.root_correction + s.eps);
    } else {
      constexpr bool kCentered = kRule == CenteredRmsProp || kRule == CenteredRmsPropMomentum;
      T variance = s.square_keep * a + s.square_take * g * g;
      a = variance;
      if constexpr (kCentered) {
        const T mean = s.square_keep * b + s.square_take * g;
        b = mean;
        variance -= mean * mean;
      }
      T move = g / (sqrt(variance) + s.eps);
      if constexpr (kRule == RmsPropMomentum) b = move = s.momentum * b + move;
      if constexpr (kRule == CenteredRmsPropMomentum) c = move = s.momentum * c + move;
      weight = w - s.rate * move;
    }
  }
}

}  // namespace tt::math
