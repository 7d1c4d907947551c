// Owned references, and the boundary at which C++ errors become Python's.
#pragma once

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <string>
#include <utility>

#include "core/error.h"

namespace tt::python {

// Thrown when Python's error indicator is set already.
struct PythonError {};

class Object {
 public:
  Object() = default;
  // Takes over a new reference, and throws if the call that gave it failed.
  static Object own(PyObject* object) {
    if (!object) throw PythonError();
    return Object(object);
  }
  static Object borrow(PyObject* object) { return Object(Py_XNewRef(object)); }
  Object(const Object& other) : object_(Py_XNewRef(other.object_)) {}
  Object(Object&& other) noexcept : object_(other.release()) {}
  Object& operator=(Object other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~Object() { Py_XDECREF(object_); }

  PyObject* get() const { return object_; }
  PyObject* release() { return std::exchange(object_, nullptr); }
  explicit operator bool() const { return object_ != nullptr; }
  Object attribute(const char* name) const { return own(PyObject_GetAttrString(object_, name)); }

 private:
  explicit Object(PyObject* object) : object_(object) {}
  PyObject* object_ = nullptr;
};

inline void check(int status) {
  if (status < 0) throw PythonError();
}

// A new reference, or null with an error set.
PyObject* import_module(const char* module);
Object import(const char* module, const char* name);
std::string utf8(PyObject* string);
Object to_python(std::string_view words);

[[noreturn]] void sleep_until_exit();

// Sets Python's error from the exception being handled. `function` may be null.
void raise_current(const char* function) noexcept;

// Runs the body of a C API entry point, whose errors then read "function(): message".
template <class Body>
auto guarded(const char* function, const Body& body) noexcept -> decltype(body()) {
  try {
    return body();
  } catch (...) {
    raise_current(function);
    if constexpr (std::is_pointer_v<decltype(body())>) {
      return nullptr;
    } else {
      return -1;
    }
  }
}

}  // namespace tt::python
