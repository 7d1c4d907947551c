#pragma once

#include "core/subscript.h"
#include "python/reader.h"

namespace tt::python {

Subscript read_subscript(const Reader& reader, PyObject* object);

// Gives `x[...]` a shorter way than the lookup of `__getitem__`. Call it after `add_entries`.
void connect_subscripts();

}  // namespace tt::python
