#pragma once

#include "core/subscript.h"
#include "python/reader.h"

namespace tt::python {

Subscript read_subscript(const Reader& reader, PyObject* object);

}  // namespace tt::python
