// The whole type rule of an operation, for the run time and for mypy.
#pragma once

#include "dispatch/operation.h"

namespace tt {

struct Variant;

struct Inferred {
  Results results;  // types with no memory; under mypy, none for a list of unknown length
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

// Also turns each dim in `arguments` into a checked index. The results' gradient property is the
// rule's; whether a graph is recorded is for the caller to say.
Inferred infer(const Operation& operation, Arguments& arguments, Destination destination = {});

// Layout, device, dtype and shape. The roles name the two in the message.
void require_same_type(const TensorType& a, const char* role_a, const TensorType& b,
                       const char* role_b);
// The rule of in-place and `out=` forms.
void require_writable_type(const TensorType& destination, const TensorType& result, bool in_place);

// The shape that the dims of an operation refer to, among its first `count` arguments.
const Shape& subject_shape(const Operation& operation, const Arguments& arguments, int count);

}  // namespace tt
