// What an operation returns to Python.
#pragma once

#include "dispatch/operation.h"
#include "python/object.h"

namespace tt::python {

// Makes the named tuple for an operation with several results, in `module`.
void add_results_class(PyObject* module, const Operation& operation);
PyObject* wrap_results(const Operation& operation, Results&& results);

}  // namespace tt::python
