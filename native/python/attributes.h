// Reads Python's objects many times over, with each name looked up only once.
#pragma once

#include <algorithm>

#include "core/numbers.h"
#include "core/small_vector.h"
#include "python/object.h"

namespace tt::python {

// A string as a template argument.
template <std::size_t kLength>
struct Spelled {
  constexpr Spelled(const char (&word)[kLength]) { std::copy_n(word, kLength, letters); }
  char letters[kLength];
};

using Objects = SmallVector<Object, 8>;

template <Spelled name>
Object get(const Object& object) {
  static PyObject* interned = nullptr;
  if (!interned) interned = Object::own(PyUnicode_InternFromString(name.letters)).release();
  return Object::own(PyObject_GetAttr(object.get(), interned));
}

template <Spelled module, Spelled name>
Object imported() {
  static PyObject* found = nullptr;
  if (!found) found = import(module.letters, name.letters).release();
  return Object::borrow(found);
}

template <class... Arguments>
Object call(const Object& function, const Arguments&... arguments) {
  PyObject* const listed[] = {nullptr, arguments.get()...};
  return Object::own(
      PyObject_Vectorcall(function.get(), listed + 1, sizeof...(arguments), nullptr));
}

inline Object none() { return Object::borrow(Py_None); }
inline bool is_none(const Object& object) { return object.get() == Py_None; }

// Exactly that class, and no subclass.
inline bool has_class(const Object& object, const Object& cls) {
  return reinterpret_cast<PyObject*>(Py_TYPE(object.get())) == cls.get();
}

inline bool is_true(const Object& object) {
  const int answer = PyObject_IsTrue(object.get());
  check(answer);
  return answer;
}

inline int64 integer(const Object& object) {
  const int64 number = PyLong_AsLongLong(object.get());
  if (number == -1 && PyErr_Occurred()) throw PythonError();
  return number;
}

inline Objects items(const Object& sequence) {
  const Object listed = Object::own(PySequence_Fast(sequence.get(), "expected a sequence"));
  Objects all;
  for (Py_ssize_t i = 0; i < PySequence_Fast_GET_SIZE(listed.get()); ++i) {
    all.push_back(Object::borrow(PySequence_Fast_GET_ITEM(listed.get(), i)));
  }
  return all;
}

inline Object item(const Object& sequence, Py_ssize_t index) {
  return Object::own(PySequence_GetItem(sequence.get(), index));
}

// None if the dict lacks it.
inline Object entry(const Object& dict, const Object& key) {
  PyObject* found = PyDict_GetItemWithError(dict.get(), key.get());
  if (!found && PyErr_Occurred()) throw PythonError();
  return found ? Object::borrow(found) : none();
}

}  // namespace tt::python
