// Numbers, dtypes, devices and layouts, to and from Python. A reader gives nothing for an object of
// another type.
#pragma once

#include <optional>

#include "core/scalar.h"
#include "core/tensor.h"
#include "python/object.h"

namespace tt::python {

void load_properties();

// Python's and NumPy's numbers. An int beyond 64 bits becomes a float.
std::optional<Scalar> read_number(PyObject* object);
std::optional<DType> read_dtype(PyObject* object);
std::optional<Device> read_device(PyObject* object);
std::optional<Layout> read_layout(PyObject* object);

Object to_python(const Scalar& number);
Object to_python(DType dtype);
Object to_python(Device device);
Object to_python(Layout layout);
Object to_python(const Ints& numbers);
Object to_python(const Names& names);

// The value of a tensor with one element, on any device that has data.
Scalar item_of(const Tensor& tensor);
Object nested_lists(const Tensor& tensor);

inline Object as_tuple_subclass(PyTypeObject* type, const Object& tuple) {
  const Object arguments = Object::own(PyTuple_Pack(1, tuple.get()));
  return Object::own(PyTuple_Type.tp_new(type, arguments.get(), nullptr));
}

template <class Items, class Convert>
Object tuple_of(const Items& items, const Convert& convert) {
  Object tuple = Object::own(PyTuple_New(items.size()));
  Py_ssize_t i = 0;
  for (const auto& item : items) PyTuple_SET_ITEM(tuple.get(), i++, convert(item).release());
  return tuple;
}

}  // namespace tt::python
