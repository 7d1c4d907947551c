// An operation takes only plain dense tensors, except where it has a variant for others.
#pragma once

#include "dispatch/operation.h"

namespace tt {

struct Variant {
  const Operation* operation;
  // A letter for each parameter: a sparse, quantized or dense tensor, a number, or '0' for None.
  // '.' is anything but a sparse or quantized tensor.
  const char* takes;
  Layout gives;
  void (*check)(const Arguments&);
  // A composite. Null where the operation's own serves.
  void (*run)(const Operation&, const Arguments&, Results&);
  void (*update)(const Operation&, const Arguments&);  // as an operation's
};

std::span<const Variant> all_variants();

// The tensors whose values an argument gives to its operation.
Tensors tensors_in(ParameterKind kind, const Value& value);

struct VariantChoice {
  const Variant* variant = nullptr;  // null for the plain operation, or if the checker cannot tell
  Property<Layout> layout;           // the result's
  bool may_be_quantized = false;
};

// `shared` is what the tensors' layouts have in common, and `asked` what `layout=` allows.
VariantChoice choose_variant(const Operation& operation, const Arguments& arguments,
                             Property<Layout> shared, Property<Layout> asked);

}  // namespace tt
