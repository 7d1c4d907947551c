// Makes a Python callable of each public name.
#pragma once

#include <string_view>
#include <vector>

#include "dispatch/entry.h"
#include "python/object.h"

namespace tt::python {

// Functions go in submodules of `module`, and methods on `Tensor`.
void add_entries(PyObject* module);
// A new or existing submodule, which `import` finds too.
Object submodule(PyObject* module, const std::string& name);

// By "add", "nn.functional.relu" or "Tensor.add_". Null if there is none.
const Entry* find_entry(std::string_view name);
std::vector<std::string> entry_names();

}  // namespace tt::python
