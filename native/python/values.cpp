#include "python/values.h"

#include <cstring>

#include "core/components.h"
#include "generated/creation/convert.h"

namespace tt::python {
namespace {

// Kept for the life of the process.
PyObject *dtypes, *layouts, *devices, *device_type, *device_number;

int index_in(PyObject* tuple, PyObject* object) {
  for (int i = 0; i < PyTuple_GET_SIZE(tuple); ++i) {
    if (PyTuple_GET_ITEM(tuple, i) == object) return i;
  }
  return -1;
}

bool is_instance(PyObject* object, const char* abstract_number) {
  const int answer = PyObject_IsInstance(object, import("numbers", abstract_number).get());
  check(answer);
  return answer;
}

double checked(double number) {
  if (number == -1 && PyErr_Occurred()) throw PythonError();
  return number;
}

Scalar read_int(PyObject* object) {
  int overflow;
  const int64 number = PyLong_AsLongLongAndOverflow(object, &overflow);
  return overflow ? Scalar(checked(PyLong_AsDouble(object))) : Scalar(number);
}

Tensor on_host(const Tensor& tensor) {
  require_plain(tensor);
  require(tensor.device() != Device::Meta, ErrorKind::Device,
          "a tensor on the meta device has no data");
  return tensor.device() == Device::Cpu ? tensor : ops::to_cpu(tensor.without_history());
}

Object nested_from(const Tensor& tensor, int dim, const char* first) {
  if (dim == tensor.rank()) return to_python(Scalar::load(tensor.dtype(), first));
  Object list = Object::own(PyList_New(tensor.size(dim)));
  const int64 step = tensor.stride(dim) * tensor.item_size();
  for (int64 i = 0; i < tensor.size(dim); ++i) {
    PyList_SET_ITEM(list.get(), i, nested_from(tensor, dim + 1, first + i * step).release());
  }
  return list;
}

}  // namespace

void load_properties() {
  const auto load = [](const char* name) {
    return import("typedtensor._properties", name).release();
  };
  dtypes = load("DTYPES");
  layouts = load("LAYOUTS");
  devices = load("DEVICES");
  device_type = load("device");
  device_number = load("device_number");
}

std::optional<Scalar> read_number(PyObject* object) {
  if (PyFloat_CheckExact(object)) return PyFloat_AS_DOUBLE(object);
  if (PyBool_Check(object)) return object == Py_True;
  if (PyLong_Check(object)) return read_int(object);
  if (!PyNumber_Check(object) || PySequence_Check(object)) return std::nullopt;
  if (!std::strcmp(Py_TYPE(object)->tp_name, "numpy.bool")) return PyObject_IsTrue(object) == 1;
  if (is_instance(object, "Integral")) return read_int(Object::own(PyNumber_Index(object)).get());
  if (is_instance(object, "Real")) return checked(PyFloat_AsDouble(object));
  if (!is_instance(object, "Complex")) return std::nullopt;
  const Py_complex number = PyComplex_AsCComplex(object);
  return Complex<double>{checked(number.real), number.imag};
}

std::optional<DType> read_dtype(PyObject* object) {
  if (const int index = index_in(dtypes, object); index >= 0) return DType(index);
  const auto* type = reinterpret_cast<PyTypeObject*>(object);
  if (type == &PyBool_Type) return DType::Bool;
  if (type == &PyLong_Type) return DType::Int64;
  if (type == &PyFloat_Type) return DType::Float64;
  if (type == &PyComplex_Type) return DType::Complex128;
  return std::nullopt;
}

std::optional<Device> read_device(PyObject* object) {
  if (const int index = index_in(devices, object); index >= 0) return Device(index);
  if (PyUnicode_Check(object)) {
    if (PyUnicode_CompareWithASCIIString(object, "cpu") == 0) return Device::Cpu;
  } else if (!PyLong_CheckExact(object) &&
             !PyObject_TypeCheck(object, reinterpret_cast<PyTypeObject*>(device_type)) &&
             (!PyType_Check(object) || read_dtype(object))) {
    return std::nullopt;
  }
  const long number = PyLong_AsLong(Object::own(PyObject_CallOneArg(device_number, object)).get());
  require(number >= 0 && number < PyTuple_GET_SIZE(devices), ErrorKind::Device, "no such device");
  return Device(number);
}

std::optional<Layout> read_layout(PyObject* object) {
  const int index = index_in(layouts, object);
  return index < 0 ? std::nullopt : std::optional(Layout(index));
}

Object to_python(const Scalar& number) {
  switch (number.kind()) {
    case Scalar::Kind::Bool:
      return Object::borrow(number.as<bool>() ? Py_True : Py_False);
    case Scalar::Kind::Integer:
      return Object::own(PyLong_FromLongLong(number.as<int64>()));
    case Scalar::Kind::Real:
      return Object::own(PyFloat_FromDouble(number.as<double>()));
    default:
      const auto [real, imag] = number.as<Complex<double>>();
      return Object::own(PyComplex_FromDoubles(real, imag));
  }
}

Object to_python(DType dtype) { return Object::borrow(PyTuple_GET_ITEM(dtypes, int(dtype))); }
Object to_python(Device device) { return Object::borrow(PyTuple_GET_ITEM(devices, int(device))); }
Object to_python(Layout layout) { return Object::borrow(PyTuple_GET_ITEM(layouts, int(layout))); }

Object to_python(const Ints& numbers) {
  return tuple_of(numbers, [](int64 number) { return Object::own(PyLong_FromLongLong(number)); });
}

Object to_python(const Names& names) {
  return tuple_of(names,
                  [](Name name) { return name ? to_python(text(name)) : Object::borrow(Py_None); });
}

Scalar item_of(const Tensor& tensor) {
  require(tensor.numel() == 1, ErrorKind::Shape,
          "only a tensor of one element is a number, but "
          "this one has shape ",
          tensor.shape());
  return Scalar::load(tensor.dtype(), on_host(tensor).data());
}

Object nested_lists(const Tensor& tensor) {
  const Tensor host = on_host(tensor);
  return nested_from(host, 0, host.data());
}

}  // namespace tt::python
