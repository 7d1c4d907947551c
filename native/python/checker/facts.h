// What a pattern needs to know of an array, whichever library made it.
#pragma once

#include "python/checker/pattern.h"

namespace tt::python::checker {

struct Facts {
  Extents shape;
  int64 codes[kPropertyCount] = {};  // positions in the tuples of typedtensor/_properties.py
  bool dtype_allowed = true;
  bool records_gradients = true;  // false under `no_grad()`
};

// False if `value` is not an array of the pattern's class.
bool read_facts(ArrayPattern& pattern, PyObject* value, Facts& facts);

}  // namespace tt::python::checker
