#pragma once

#include "kernels/cuda/device/elements.h"
#include "kernels/formulas/fused/optimizer.h"

namespace tt::cuda {

struct TakeStep {
  Elements tensors[math::kMaxStepTensors];
  math::OptimizerRule rule;
  math::OptimizerSettings<float> narrow_settings;
  math::OptimizerSettings<double> settings;
  bool writes_gradient;

  template <int kRule = 0, class C>
  TT_INLINE void apply(const math::OptimizerSettings<C>& how, C* x) const {
    if (int(rule) == kRule) {
      math::take_step<math::OptimizerRule(kRule)>(how, x[0], x[1], x[2], x[3], x[4]);
    } else if constexpr (kRule + 1 < math::kStepRules) {
      apply<kRule + 1>(how, x);
    }
  }

  // The state of a weight of 16 bits may be float32.
  template <class T>
  TT_INLINE bool is_wide(int k) const {
    return is_half<T> && tensors[k].item_size == sizeof(float);
  }

  template <class T>
  TT_INLINE void each(int64 i) const {
    char* places[math::kMaxStepTensors];
    Computed<T> values[math::kMaxStepTensors];
    TT_UNROLL
    for (int k = 0; k < math::kMaxStepTensors; ++k) places[k] = tensors[k][i];
    TT_UNROLL
    for (int k = 0; k < math::kMaxStepTensors; ++k) {
      values[k] = !places[k]      ? 0
                  : is_wide<T>(k) ? read<Computed<T>>(places[k])
                                  : load<T>(places[k]);
    }
    if constexpr (is_same<T, double>) {
      apply(settings, values);
    } else {
      apply(narrow_settings, values);
    }
    TT_UNROLL
    for (int k = 0; k < math::kMaxStepTensors; ++k) {
      if (!places[k] || (k == 1 && !writes_gradient)) continue;
      is_wide<T>(k) ? store<Computed<T>>(places[k], values[k]) : store<T>(places[k], values[k]);
    }
  }
};

}  // namespace tt::cuda
