// What a pattern needs to know of an array, whichever library made it.
#pragma once

#include "python/checker/pattern.h"

namespace tt::python::checker {

struct Facts {
  int rank = 0;
  int64 codes[kPropertyCount] = {};  // positions in the tuples of typedtensor/_properties.py
  bool dtype_allowed = true;
  bool records_gradients = true;  // false under `no_grad()`
};

// Appends the shape to the scope's extents. False if `value` is no array of the pattern's class.
bool read_facts(ArrayPattern& pattern, PyObject* value, Facts& facts, Bindings& bindings);

}  // namespace tt::python::checker
