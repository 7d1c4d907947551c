// Python's operators, each of which is a declared operation.
#pragma once

#include <vector>

#include "dispatch/entry.h"
#include "python/object.h"

namespace tt::python {

std::vector<PyType_Slot> operator_slots();
// Call once the entries exist.
void connect_operators();

struct OperatorMethod {
  std::string name;  // "Tensor.__radd__"
  const Entry* entry;
  bool reflected;
};
const std::vector<OperatorMethod>& operator_methods();

}  // namespace tt::python
