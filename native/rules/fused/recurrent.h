#pragma once

#include "rules/broadcast.h"

namespace tt::rules {

// (steps, batch, hidden size), for an LSTM if there is a `cell` and else for a GRU.
Shape swept(const Shape& incoming, const Shape& hidden, const Shape* cell, const Shape& weight,
            const Shape* bias);
// What a sweep keeps for its backward pass. Unless it is `wanted`, it has no steps.
Shape kept_by_sweep(const Shape& incoming, const Shape& hidden, bool is_lstm, bool wanted);
// (steps, batch, 4 * hidden size)
Shape swept_gates(const Shape& of_outputs, const Shape& of_last, const Shape& kept,
                  const Shape& weight);

}  // namespace tt::rules
