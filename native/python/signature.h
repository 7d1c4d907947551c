// Matches a Python call to one of an entry's signatures.
#pragma once

#include "dispatch/entry.h"
#include "python/reader.h"

namespace tt::python {

// In the vectorcall layout: the values of `keywords` follow the positional arguments.
struct Call {
  PyObject* self;  // null for a function
  PyObject* const* arguments;
  Py_ssize_t positional;
  PyObject* keywords;
};

struct Bound {
  const Operation* operation = nullptr;
  Arguments arguments;
  bool in_place = false;
  PyObject* destination = nullptr;  // `out`, or what an in-place form changes
};

// With `quietly`, false where it would raise the TypeError that says why no signature fits.
bool bind(const Entry& entry, const Call& call, const Reader& reader, Bound& bound,
          bool quietly = false);

// The tensors of `bound.destination`.
Results destinations_of(const Bound& bound, const Reader& reader);

}  // namespace tt::python
