#include "python/mypy/objects.h"

namespace tt::python {

std::string string_of(const Object& string) {
  if (PyUnicode_Check(string.get()) && PyUnicode_IS_ASCII(string.get())) return utf8(string.get());
  const Object bytes =
      Object::own(PyUnicode_AsEncodedString(string.get(), "utf-8", "surrogatepass"));
  return std::string(PyBytes_AS_STRING(bytes.get()), PyBytes_GET_SIZE(bytes.get()));
}

Object to_string(std::string_view words) {
  return Object::own(PyUnicode_DecodeUTF8(words.data(), words.size(), "surrogatepass"));
}

Name name_of(const Object& string) {
  return is_none(string) ? Name() : Name::intern(string_of(string));
}

analysis::Value literal_of(const Object& constant) {
  using analysis::Value;
  PyObject* const object = constant.get();
  if (PyBool_Check(object)) return Value::flag(object == Py_True);
  if (PyLong_Check(object)) {
    int overflow;
    const int64 number = PyLong_AsLongLongAndOverflow(object, &overflow);
    return overflow ? Size::unknown() : analysis::constant_size(number);
  }
  if (PyFloat_Check(object)) return Value::real(PyFloat_AS_DOUBLE(object));
  if (PyComplex_Check(object)) return Value::imaginary(PyComplex_ImagAsDouble(object));
  return PyUnicode_Check(object) ? string_of(constant) : Value();
}

Object take_exception() {
  if (!PyErr_ExceptionMatches(PyExc_Exception)) throw PythonError();
  PyObject *type, *value, *traceback;
  PyErr_Fetch(&type, &value, &traceback);
  PyErr_NormalizeException(&type, &value, &traceback);
  if (traceback) PyException_SetTraceback(value, traceback);
  Py_XDECREF(type);
  Py_XDECREF(traceback);
  return Object::own(value);
}

analysis::Passing passing_of(const Object& kind) {
  const int64 number = integer(get<"_value_">(kind));
  require(number >= 0 && number <= int(analysis::Passing::OptionalNamed), ErrorKind::Value,
          "an unknown kind of argument");
  return analysis::Passing(number);
}

}  // namespace tt::python
