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

// One list per module of declarations.
std::vector<std::span<const Entry>> all_entries();

}  // namespace tt
