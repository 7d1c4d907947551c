#include "python/object.h"

#include <new>
#include <stdexcept>

#include "core/allocator.h"
#include "core/size.h"
#include "kernels/lapack.h"
#include "python/python_body.h"

namespace tt::python {
namespace {

// `name` is that of a class of typedtensor/_errors.py, or of a tuple of them by kind.
void set_error(ErrorKind kind, const char* function, const char* message,
               const char* name = "ERRORS") noexcept {
  PyObject* module = import_module("typedtensor._errors");
  PyObject* errors = module ? PyObject_GetAttrString(module, name) : nullptr;
  const bool by_kind = errors && PyTuple_Check(errors);
  if (PyObject* type = by_kind ? PyTuple_GetItem(errors, int(kind)) : errors) {
    PyErr_Format(type, function ? "%s(): %s" : "%s%s", function ? function : "", message);
  }
  Py_XDECREF(errors);
  Py_XDECREF(module);
}

}  // namespace

PyObject* import_module(const char* module) {
  // `PyImport_ImportModule` needs the builtins of the running Python frame, which may have none.
  // With no name to take from it, this would give the outermost package.
  PyObject* const names = Py_BuildValue("(s)", "__name__");
  if (!names) return nullptr;
  PyObject* const found = PyImport_ImportModuleLevel(module, nullptr, nullptr, names, 0);
  Py_DECREF(names);
  return found;
}

Object import(const char* module, const char* name) {
  return Object::own(import_module(module)).attribute(name);
}

std::string utf8(PyObject* string) {
  Py_ssize_t size;
  const char* characters = PyUnicode_AsUTF8AndSize(string, &size);
  if (!characters) throw PythonError();
  return std::string(characters, size);
}

Object to_python(std::string_view words) {
  return Object::own(PyUnicode_FromStringAndSize(words.data(), words.size()));
}

void sleep_until_exit() {
  for (;;) pause();
}

void raise_current(const char* function) noexcept {
  try {
    throw;
  } catch (const BodyError&) {
    attribute_body_error(function);
  } catch (const PythonError&) {
  } catch (const LinAlgError& error) {
    set_error(error.kind, function, error.what(), "LinAlgError");
  } catch (const Error& error) {
    // By now the failed call's temporaries are in the cache too.
    if (error.kind == ErrorKind::Memory) empty_host_cache();
    set_error(error.kind, function, error.what());
  } catch (const std::bad_alloc&) {
    empty_host_cache();
    PyErr_NoMemory();
  } catch (const std::length_error&) {
    PyErr_NoMemory();
  } catch (const std::exception& error) {
    set_error(ErrorKind::Runtime, function, error.what());
  } catch (const Undecidable&) {
    set_error(ErrorKind::Shape, function, "a size is out of range");
  } catch (...) {
    sleep_until_exit();  // Only Python's ending of a daemon thread is left.
  }
}

}  // namespace tt::python
