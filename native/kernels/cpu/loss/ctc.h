// Connectionist temporal classification (CTC), by the forward-backward algorithm. `log_probs` is
// (time, batch, classes), in float32 or float64. The lengths are vectors, and all ints are int64.
#pragma once

#include "core/tensor.h"

namespace tt::cpu {

struct CtcTargets {
  const Tensor& labels;  // (batch, longest), or all in a row
  const Tensor& input_lengths;
  const Tensor& target_lengths;
  int64 blank;
  bool zero_infinity;
};

void ctc_losses(const Tensor& result, const Tensor& log_probs, const CtcTargets& targets);
// That of `ctc_losses(log_softmax(log_probs))`, for `log_probs` that are normalised already.
void ctc_gradient(const Tensor& result, const Tensor& grad, const Tensor& log_probs,
                  const CtcTargets& targets);

}  // namespace tt::cpu
