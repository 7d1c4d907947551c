#include "python/scipy.h"

#include <cstring>

#include "kernels/lapack.h"
#include "kernels/scipy.h"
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

// These use no static initialiser, whose lock could deadlock with the GIL in an import.
void* lapack_routine(const char* name) {
  static PyObject* exports = nullptr;
  if (!exports) {
    exports = Object::own(PyNumber_Or(exports_of("scipy.linalg.cython_lapack").get(),
                                      exports_of("scipy.linalg.cython_blas").get()))
                  .release();
  }
  // A capsule is named by its C signature, and every routine takes some size. An ILP64 build of
  // SciPy would read past our 32-bit integers.
  const Object capsule = Object::own(PyMapping_GetItemString(exports, name));
  const char* signature = PyCapsule_GetName(capsule.get());
  if (!signature && PyErr_Occurred()) throw PythonError();
  if (!signature) signature = "";
  require(std::strstr(signature, "(int *") || std::strstr(signature, " int *"), ErrorKind::Runtime,
          "SciPy's ", name, " does not take 32-bit integers: it is '", signature,
          "'\n  install a build of SciPy whose Cython interface is LP64, as its wheels are");
  return address_in(exports, name);
}

void* special_function(const char* name) {
  static PyObject* exports = nullptr;
  if (!exports) exports = exports_of("scipy.special.cython_special").release();
  return address_in(exports, name);
}

// NumPy has the memory only during the call, so this spares it the fingerprints of exposed memory.
Tensor lent_alias(const Tensor& tensor, bool writable) {
  struct Lent final : Storage {
    Ref<Storage> owner;
  };
  const Ref<Lent> lent = make<Lent>();
  lent->owner = tensor->storage;
  lent->data = tensor.data() - tensor->offset;
  lent->bytes = tensor->storage->bytes;
  lent->read_only = !writable;
  const Tensor alias = tensor.without_history();
  alias.attach(lent, tensor.strides(), tensor->offset);
  return alias;
}

void transform(const ScipyTransform& call, const Tensor& result, const Tensor& input) {
  static PyObject* function = nullptr;
  if (!function) function = import("typedtensor._fourier", "transform").release();
  const Object from = Object::own(wrap(lent_alias(input, input.impl() == result.impl())));
  const Object to = Object::own(wrap(lent_alias(result, true)));
  Object::own(PyObject_CallFunction(function, "sOOLLs", call.name, from.get(), to.get(), call.size,
                                    call.dim, call.norm));
}

}  // namespace

void connect_scipy() {
  find_lapack_routine = lapack_routine;
  find_special_function = special_function;
  scipy_transform = transform;
}

}  // namespace tt::python
