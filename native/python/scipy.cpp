#include "python/scipy.h"

#include "kernels/lapack.h"
#include "kernels/scipy.h"
#include "python/buffer.h"
#include "python/tensor_object.h"
#include "python/values.h"

namespace tt::python {
namespace {

// The C functions of a Cython module, by name.
Object exports_of(const char* module) { return import(module, "__pyx_capi__"); }

void* address_in(PyObject* exports, const char* name) {
  const Object capsule = Object::own(PyMapping_GetItemString(exports, name));
  void* address = PyCapsule_GetPointer(capsule.get(), PyCapsule_GetName(capsule.get()));
  if (!address) throw PythonError();
  return address;
}

// These use no static initialiser, whose lock could deadlock with the interpreter's in an import.
void* lapack_routine(const char* name) {
  static PyObject* exports = nullptr;
  if (!exports) {
    exports = Object::own(PyNumber_Or(exports_of("scipy.linalg.cython_lapack").get(),
                                      exports_of("scipy.linalg.cython_blas").get()))
                  .release();
  }
  return address_in(exports, name);
}

void* special_function(const char* name) {
  static PyObject* exports = nullptr;
  if (!exports) exports = exports_of("scipy.special.cython_special").release();
  return address_in(exports, name);
}

// Memory that NumPy cannot write to is not exposed, so saving it still needs no fingerprint.
Tensor read_only_alias(const Tensor& tensor) {
  struct Lent final : Storage {
    Ref<Storage> owner;
  };
  const Ref<Lent> lent = make<Lent>();
  lent->owner = tensor->storage;
  lent->data = tensor.data() - tensor->offset;
  lent->bytes = tensor->storage->bytes;
  lent->read_only = true;
  const Tensor alias = tensor.without_history();
  alias.attach(lent, tensor.strides(), tensor->offset);
  return alias;
}

Tensor transform(const char* name, const Tensor& input, const Ints& sizes, const Ints& dims,
                 const char* norm, int workers, DType dtype) {
  static PyObject* function = nullptr;
  if (!function) function = import("typedtensor._fourier", "transform").release();
  const Object array = Object::own(PyObject_CallFunction(
      function, "sOOOsi", name, Object::own(wrap(read_only_alias(input))).get(),
      to_python(sizes).get(), to_python(dims).get(), norm, workers));
  const Tensor result = import_buffer(array.get(), dtype);
  result->storage->exposed = false;  // Nothing else holds the array.
  return result;
}

}  // namespace

void connect_scipy() {
  find_lapack_routine = lapack_routine;
  find_special_function = special_function;
  scipy_transform = transform;
}

}  // namespace tt::python
