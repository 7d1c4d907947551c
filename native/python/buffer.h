// Sharing memory through the buffer protocol, which is how NumPy arrays come and go.
#pragma once

#include "core/tensor.h"
#include "python/object.h"

namespace tt::python {

int export_buffer(PyObject* self, Py_buffer* view, int flags);
void release_buffer(PyObject* self, Py_buffer* view);

// A tensor over the object's memory, whose items must be as large as the dtype's, and aligned.
Tensor import_buffer(PyObject* object, DType dtype);

}  // namespace tt::python
