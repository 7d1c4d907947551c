// The Python type `Tensor`.
#pragma once

#include "core/tensor.h"
#include "python/object.h"

namespace tt::python {

struct TensorObject {
  PyObject_HEAD Tensor tensor;
  PyObject* weak_references;
  // Owned, or null: what stands for `tensor` in a collection; see collector.h. The collector tracks
  // a plain tensor only once it has one, which keeps making and freeing tensors quick.
  PyObject* proxy;
};

extern PyTypeObject* tensor_type;
void create_tensor_type();

inline bool is_tensor(PyObject* object) { return PyObject_TypeCheck(object, tensor_type); }

// A view's `requires_grad` may be stale until `autograd::refresh` has seen it.
inline const Tensor& unwrap(PyObject* object) {
  return reinterpret_cast<TensorObject*>(object)->tensor;
}

// A new reference: to the tensor's live Python object if it has one, and to None for no tensor.
PyObject* wrap(Tensor tensor);

// A new object of a subclass of `Tensor`, which takes over as the tensor's own.
PyObject* wrap_as(PyTypeObject* type, Tensor tensor);
// Makes `object` stand for another tensor.
void repoint(PyObject* object, Tensor tensor);

}  // namespace tt::python
