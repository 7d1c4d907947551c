#include "python/subscript.h"

#include <algorithm>

#include "python/tensor_object.h"

namespace tt::python {
namespace {

// As in Python, a bound may be any distance past the end.
std::optional<Size> read_bound(const Reader& reader, PyObject* bound) {
  if (bound == Py_None) return std::nullopt;
  if (PyLong_Check(bound)) {
    return std::clamp<int64>(PyNumber_AsSsize_t(bound, nullptr), Size::kLowest, -Size::kLowest);
  }
  const std::optional<Size> size = reader.size(bound);
  require(bool(size), ErrorKind::Type, "a slice's bounds must be ints or None, not ",
          Py_TYPE(bound)->tp_name);
  return size;
}

Selector read_selector(const Reader& reader, PyObject* object) {
  using Kind = Selector::Kind;
  if (object == Py_None) return {Kind::NewDim};
  if (object == Py_Ellipsis) return {Kind::Ellipsis};
  if (PySlice_Check(object)) {
    const auto* slice = reinterpret_cast<PySliceObject*>(object);
    const Size step = read_bound(reader, slice->step).value_or(1);
    require(!step.is(0), ErrorKind::Value, "a slice's step cannot be zero");
    return {Kind::Slice, read_bound(reader, slice->start), read_bound(reader, slice->stop), step};
  }
  if (!is_tensor(object)) {
    if (const std::optional<Size> index = reader.size(object)) return {Kind::Integer, index};
  }
  if (Tensor tensor = reader.tensor(object)) return {.kind = Kind::Tensor, .tensor = tensor};
  if (reader.stand_ins) throw Undecidable();
  const Object tensor = Object::own(
      PyObject_CallOneArg(import("typedtensor._construct", "index_tensor").get(), object));
  require(is_tensor(tensor.get()), ErrorKind::Type, "an index must be a tensor");
  return {.kind = Kind::Tensor, .tensor = unwrap(tensor.get())};
}

}  // namespace

Subscript read_subscript(const Reader& reader, PyObject* object) {
  if (!PyTuple_Check(object)) return {read_selector(reader, object)};
  require(PyTuple_GET_SIZE(object) <= 2 * kMaxRank, ErrorKind::Axis, "too many indices");
  Subscript subscript;
  subscript.reserve(PyTuple_GET_SIZE(object));
  for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(object); ++i) {
    subscript.push_back(read_selector(reader, PyTuple_GET_ITEM(object, i)));
  }
  return subscript;
}

}  // namespace tt::python
