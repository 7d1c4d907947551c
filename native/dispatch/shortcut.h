// The commonest calls, at about half the cost of the whole dispatcher.
#pragma once

#include "dispatch/operation.h"

namespace tt {

// Runs an elementwise operation or a view whose tensors are dense, on the CPU and of one dtype that
// it takes. It returns false, having done nothing, if `infer` would do more than run the shape
// rule. Sanitizer builds check each of its results against `infer`.
bool call_plainly(const Operation& operation, Arguments& arguments, Results& results);

// The shape rule of an elementwise operation that declares none.
Shape broadcast_operands(const Arguments& arguments);

}  // namespace tt
