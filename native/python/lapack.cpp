#include "python/lapack.h"

#include "kernels/lapack.h"
#include "python/object.h"

namespace tt::python {
namespace {

void* find_in_scipy(const char* name) {
  static PyObject* capsules = nullptr;
  if (!capsules) {
    capsules = Object::own(PyNumber_Or(import("scipy.linalg.cython_lapack", "__pyx_capi__").get(),
                                       import("scipy.linalg.cython_blas", "__pyx_capi__").get()))
                   .release();
  }
  const Object capsule = Object::own(PyMapping_GetItemString(capsules, name));
  void* address = PyCapsule_GetPointer(capsule.get(), PyCapsule_GetName(capsule.get()));
  if (!address) throw PythonError();
  return address;
}

}  // namespace

void connect_lapack() { find_lapack_routine = find_in_scipy; }

}  // namespace tt::python
