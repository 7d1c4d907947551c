// `x[...]`: a view for the ints and slices, and then one gather for the tensors.
#pragma once

#include "core/subscript.h"
#include "core/value.h"

namespace tt::ops {

// The view for a key with no tensors, of a dense tensor with no gradient. It skips the dispatcher.
Tensor unrecorded_view(const Tensor& input, const Subscript& key);

Tensor read_subscript(const Tensor& input, const Subscript& key);
// Changes `input`, and returns it.
Tensor write_subscript(const Tensor& input, const Subscript& key, const Operand& value,
                       bool accumulate = false);

}  // namespace tt::ops
