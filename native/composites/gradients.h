// Helpers for VJPs (the `gradient` of a declaration).
#pragma once

#include "core/value.h"

namespace tt::ops {

// For a formula to change in place: `grad` itself if nothing else can see it, else a copy. Formulas
// run in the order of their declaration, so only the last may use this.
Tensor reused(const Tensor& grad);

// The formula of an operation whose derivative is not written.
[[noreturn]] Results refuse_gradient(const char* operation);

}  // namespace tt::ops
