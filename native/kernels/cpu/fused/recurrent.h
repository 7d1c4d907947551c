// One direction of an LSTM or GRU layer, over a whole sequence. recurrent_cells.h has the layout of
// `kept` and `of_gates`.
#pragma once

#include "core/tensor.h"

namespace tt::cpu {

// It is an LSTM if there is a `cell`. `incoming` is (steps, batch, gates), the input's share of the
// gates. `last` is the final cell, or a GRU's final hidden vector. `kept` may have no steps.
void recurrent_sweep(const Tensor& outputs, const Tensor& last, const Tensor& kept,
                     const Tensor& incoming, const Tensor& hidden, const Tensor& cell,
                     const Tensor& weight, const Tensor& bias, bool reverse);

// The first hidden vector's gradient is `through_weight`, plus `of_state` for a GRU.
void recurrent_sweep_backward(const Tensor& of_gates, const Tensor& through_weight,
                              const Tensor& of_state, const Tensor& of_outputs,
                              const Tensor& of_last, const Tensor& kept, const Tensor& weight,
                              bool reverse);

}  // namespace tt::cpu
