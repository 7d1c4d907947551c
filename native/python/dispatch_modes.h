// The dispatcher's modes and dtype settings. Their policies are written in Python.
#pragma once

#include "python/binding.h"

namespace tt::python {

void add_dispatch_modes(pybind11::module_& module);

}  // namespace tt::python
