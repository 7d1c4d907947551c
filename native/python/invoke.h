#pragma once

#include "python/signature.h"

namespace tt::python {

// Runs a bound call, and gives a new reference to its result.
PyObject* invoke(Bound& bound);
// As a C API entry point: null with the error set.
PyObject* invoke(const Entry& entry, const Call& call) noexcept;
// The same for an attribute such as `T`, which has no arguments to parse.
PyObject* invoke_attribute(const Entry& entry, PyObject* self) noexcept;

}  // namespace tt::python
