// What Python code needs to know of which tensors share memory.
#pragma once

#include "python/binding.h"

namespace tt::python {

void add_sharing(pybind11::module_& module);

}  // namespace tt::python
