// Sharing memory through the buffer protocol, which is how NumPy arrays come and go.
#pragma once

#include "core/tensor.h"
#include "python/object.h"

namespace tt::python {

int export_buffer(PyObject* self, Py_buffer* view, int flags);
void release_buffer(PyObject* self, Py_buffer* view);

// A tensor over the object's memory, whose items must be as large as the dtype's, and aligned.
Tensor import_buffer(PyObject* object, DType dtype);
// `storage` keeps alive the memory whose first element is at `first`.
Tensor over_foreign_memory(Ref<Storage> storage, TensorType type, Ints strides, char* first);

}  // namespace tt::python
