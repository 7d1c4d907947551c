// The mypy plugin's way into the interpreter.
#pragma once

#include "python/object.h"

namespace tt::python {

// See `interpret` in stubs/typedtensor/_native/__init__.pyi.
Object interpret(PyObject* program, PyObject* only);

}  // namespace tt::python
