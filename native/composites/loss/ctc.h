#pragma once

#include "core/value.h"

namespace tt::ops {

// An int64 vector, on the device of `like`.
Tensor length_vector(const Tensor& lengths, const Tensor& like);
Tensor length_vector(const Ints& lengths, const Tensor& like);

Tensor ctc_loss_of(const Tensor& log_probs, const Tensor& targets, const Tensor& input_lengths,
                   const Tensor& target_lengths, int64 blank, const std::string& reduction,
                   bool zero_infinity);

}  // namespace tt::ops
