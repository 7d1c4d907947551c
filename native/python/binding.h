// Lets pybind11 pass the project's own types, for functions whose call overhead does not matter.
#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "python/tensor_object.h"
#include "python/values.h"

namespace tt::python {

inline pybind11::object adopted(Object object) {
  return pybind11::reinterpret_steal<pybind11::object>(object.release());
}

// Otherwise `__new__` would give an instance whose C++ object was never constructed.
inline pybind11::custom_type_setup without_constructor() {
  return pybind11::custom_type_setup(
      [](PyHeapTypeObject* type) { type->ht_type.tp_flags |= Py_TPFLAGS_DISALLOW_INSTANTIATION; });
}

}  // namespace tt::python

namespace pybind11::detail {

// None stands for no tensor only inside a `std::optional`.
template <>
struct type_caster<tt::Tensor> {
  PYBIND11_TYPE_CASTER(tt::Tensor, const_name("Tensor"));
  bool load(handle source, bool) {
    if (tt::python::is_tensor(source.ptr())) value = tt::python::unwrap(source.ptr());
    return bool(value);
  }
  static handle cast(const tt::Tensor& tensor, return_value_policy, handle) {
    return tt::python::wrap(tensor);
  }
};

template <>
struct type_caster<tt::DType> {
  PYBIND11_TYPE_CASTER(tt::DType, const_name("dtype"));
  bool load(handle source, bool) {
    const std::optional<tt::DType> dtype = tt::python::read_dtype(source.ptr());
    if (dtype) value = *dtype;
    return bool(dtype);
  }
};

}  // namespace pybind11::detail
