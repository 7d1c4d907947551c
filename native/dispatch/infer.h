// The whole type rule of an operation, for the run time and for the static checker.
#pragma once

#include "dispatch/operation.h"

namespace tt {

struct Variant;

struct Inferred {
  Results results;  // types with no memory; none for a list whose length the checker lacks
  DTypes dtype;     // the one that the operands agree on
  bool operands_have_gradient = false;
  bool wants_leaves = false;  // requires_grad=True was given
  const Variant* variant = nullptr;
};

// Where a constructor that the user calls puts its result, unless it is told.
extern constinit thread_local Device default_device;

// Of an in-place or `out=` form. It limits the casts that an error can advise.
struct Destination {
  const TensorType* type = nullptr;
  bool in_place = false;
};

// Also turns each dim in `arguments` into a checked index. The rule sets the results' gradient
// property, and the caller decides whether to record a graph.
Inferred infer(const Operation& operation, Arguments& arguments, Destination destination = {});

// Layout, device, dtype and shape. The roles name the two in the message.
void require_same_type(const TensorType& a, const char* role_a, const TensorType& b,
                       const char* role_b);
// The rule of in-place and `out=` forms.
void require_writable_type(const TensorType& destination, const TensorType& result, bool in_place);

// The shape that the dims of an operation refer to, among its first `count` arguments.
const Shape& subject_shape(const Operation& operation, const Arguments& arguments, int count);

}  // namespace tt
