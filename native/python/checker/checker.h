// The native half of the run-time checks. typedtensor/_checks compiles hints for it and words its
// errors.
#pragma once

#include "python/object.h"

namespace tt::python {

// Adds `Scope`, `Pattern` and `CheckedFunction` to the module.
void add_checker(PyObject* module);

}  // namespace tt::python
