// An array hint, compiled for matching.
#pragma once

#include <vector>

#include "python/checker/scope.h"

namespace tt::python::checker {

inline constexpr int kPropertyCount = 4;  // the first of `VariableKind`

struct Demand {
  std::uint32_t allowed = ~0u;  // bit i stands for code i
  Name variable;

  bool is_trivial() const { return allowed == ~0u && !variable; }
  bool allows(int64 code) const {
    return allowed == ~0u || (code >= 0 && code < 32 && (allowed >> code & 1));
  }
};

// At most one of `size`, `variable` and `formula` is set.
struct AxisPattern {
  int64 size = kOpenSize;
  Name variable;
  PyObject* formula = nullptr;  // called with the scope and the sizes of `inputs`
  Names inputs;
  Name name;
  Name name_variable;
  bool may_be_1 = false;
};

struct ArrayPattern {
  Object helper;   // the `ArrayCheck` of typedtensor/_checks/arrays.py
  Object array;    // the class, or None for anything with a shape and a dtype
  Object entries;  // keeps the formulas alive
  Demand demands[kPropertyCount];
  bool only_demands_dtype = true;
  std::vector<AxisPattern> axes;
  int variadic = -1;  // which of `axes` stands for any number of dims

  // The helper's verdict on the dtype of the last foreign array.
  Object last_dtype;
  int64 last_dtype_code = 0;
};

struct Pattern {
  PyObject_HEAD vectorcallfunc call;
  ArrayPattern content;
};

extern PyTypeObject* pattern_type;
void add_pattern_type(PyObject* module);

// Null if `value` fits, and the scope then has what it taught. Otherwise the helper's `Mismatch`.
Object match(Pattern* pattern, PyObject* value, Scope* scope, PyObject* place);

}  // namespace tt::python::checker
