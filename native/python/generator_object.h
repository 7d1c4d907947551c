// The Python type `Generator`.
#pragma once

#include "core/generator.h"
#include "python/object.h"

namespace tt::python {

// The bare state. `tt.Generator` is a subclass, written in Python.
void add_generator(PyObject* module);
bool is_generator(PyObject* object);
Object wrap_generator(Ref<Generator> generator);
Ref<Generator> unwrap_generator(PyObject* object);

}  // namespace tt::python
