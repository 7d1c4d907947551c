// The mypy plugin's way into the interpreter.
#pragma once

#include "python/object.h"

namespace tt::python {

// See stubs/typedtensor/_native/__init__.pyi.
Object new_library(PyObject* code);
Object new_interpreter(PyObject* program, PyObject* library);
Object interpret(PyObject* interpreter, PyObject* only);

}  // namespace tt::python
