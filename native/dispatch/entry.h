// The public names. The generator lists them; the Python layer makes a callable of each.
#pragma once

#include "dispatch/operation.h"

namespace tt {

enum class Form : uint8 { Function, Method, Attribute };

struct Entry {
  const char* module;  // of a function: "" or "nn.functional"
  const char* name;
  Form form;
  bool in_place;
  std::span<const Operation* const> signatures;
  const char* doc;
};

// One list per family of declarations.
std::vector<std::span<const Entry>> all_entries();

// The parameter that a method's receiver, or an in-place form's destination, stands for.
inline int self_parameter(const Operation& operation) {
  for (std::size_t i = 0; i < operation.parameters.size(); ++i) {
    if (std::string_view(operation.parameters[i].name) == "input") return i;
  }
  return 0;
}

}  // namespace tt
