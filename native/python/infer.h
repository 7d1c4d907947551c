// The type rules, as the static checker calls them.
#pragma once

#include <vector>

#include "python/object.h"

namespace tt::python {

// Runs the rule of "add", "Tensor.add_" or "Tensor.__radd__" on stand-ins. It gives a list with an
// outcome for each signature that fits: an ArrayType, a tuple of them, or None if it is not known.
Object infer_statically(const std::string& name, PyObject* arguments, PyObject* keywords,
                        PyObject* algebra);

std::vector<std::string> operation_names();

}  // namespace tt::python
