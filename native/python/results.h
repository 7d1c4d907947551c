// What an operation returns to Python.
#pragma once

#include "dispatch/operation.h"
#include "python/object.h"

namespace tt::python {

// Makes the named tuple for an operation with several results, in `module`.
void add_results_class(PyObject* module, const Operation& operation);
// The operation's named tuple of these items, or the items themselves if it returns a list.
Object named_results(const Operation& operation, Object items);
PyObject* wrap_results(const Operation& operation, Results&& results);

}  // namespace tt::python
