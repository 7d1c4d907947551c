// Runs one rule on the stand-ins of typedtensor/_static.py, so that tests can reach every rule.
#pragma once

#include "python/object.h"

namespace tt::python {

// See `infer` in stubs/typedtensor/_native/__init__.pyi.
Object probe_rule(const std::string& name, PyObject* arguments, PyObject* keywords);

}  // namespace tt::python
