// The rules, as the mypy plugin calls them.
#pragma once

#include "analysis/symbols.h"
#include "python/static_types.h"

namespace tt::python {

// By "add", "Tensor.add_" or "Tensor.__radd__".
analysis::Rule find_rule(std::string_view name);

// As `analysis::Program::infer`. The last arguments belong to `keywords`, a tuple or null.
analysis::Values infer_statically(analysis::Rule rule, std::span<const Object> arguments,
                                  PyObject* keywords, StaticTypes::Recognise recognise);

}  // namespace tt::python
