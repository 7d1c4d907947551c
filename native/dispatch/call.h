// Runs any operation: its rule, its kernel, and the recording of its gradient.
#pragma once

#include "dispatch/operation.h"

namespace tt {

// These may change `arguments`.
Results call(const Operation& operation, Arguments& arguments);
// The in-place and `out=` forms. The result is what copying the inputs first would give.
void call_into(const Operation& operation, Arguments& arguments, const Results& destinations,
               bool in_place);

// `tensor` with the names of `shape`: itself if that changes nothing that others can see.
Tensor with_names(Tensor tensor, const Shape& shape);

}  // namespace tt
