// The rules, as the mypy plugin calls them.
#pragma once

#include <vector>

#include "python/object.h"

namespace tt::python {

// See `infer` in stubs/typedtensor/_native/__init__.pyi.
Object infer_statically(const std::string& name, PyObject* arguments, PyObject* keywords);
std::vector<std::string> operation_names();

}  // namespace tt::python
