// Composites whose body is a Python function in typedtensor/_composites.
#pragma once

#include "dispatch/operation.h"

namespace tt {

struct PythonBody {
  const char* module;
  const char* function;
};

// Calls the body, importing its module on first use. `types` are the results as the rule gives
// them. The Python layer sets this hook. Like every composite, it runs with the GIL held.
inline Results (*run_python_body)(PythonBody body, const Operation& operation,
                                  const Arguments& arguments, const Results& types) = nullptr;

}  // namespace tt
