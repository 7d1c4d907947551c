#pragma once

#include "python/binding.h"

namespace tt::python {

// Connects the back end, and adds the submodule that `typedtensor.cuda` wraps.
void add_cuda(pybind11::module_& module);

}  // namespace tt::python
