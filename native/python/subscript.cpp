#include "python/subscript.h"

#include <algorithm>

#include "autograd/autograd_meta.h"
#include "composites/index/subscript.h"
#include "dispatch/call.h"
#include "python/compat.h"
#include "python/entries.h"
#include "python/invoke.h"
#include "python/tensor_object.h"

namespace tt::ops {
extern const Operation basic_subscript_operation, getitem_operation;
}

namespace tt::python {
namespace {

// As in Python, a bound may be any distance past the end.
std::optional<Size> read_bound(const Reader& reader, PyObject* bound) {
  if (bound == Py_None) return std::nullopt;
  if (PyLong_Check(bound)) {
    int overflow;
    const int64 value = PyLong_AsLongLongAndOverflow(bound, &overflow);
    return overflow ? -overflow * Size::kLowest : std::clamp(value, Size::kLowest, -Size::kLowest);
  }
  const std::optional<Size> size = reader.size(bound);
  if (!size && PyIndex_Check(bound)) {
    return read_bound(reader, Object::own(PyNumber_Index(bound)).get());
  }
  require(bool(size), ErrorKind::Type, "a slice's bounds must be ints or None, not ",
          Py_TYPE(bound)->tp_name);
  return size;
}

Size read_index(PyObject* integer) {
  int overflow;
  const int64 index = PyLong_AsLongLongAndOverflow(integer, &overflow);
  require(!overflow && index >= Size::kLowest, ErrorKind::Axis,
          "the index is out of range for any tensor");
  return index;
}

Selector read_selector(const Reader& reader, PyObject* object) {
  using Kind = Selector::Kind;
  if (PyLong_CheckExact(object)) return {Kind::Integer, read_index(object)};
  if (object == Py_None) return {Kind::NewDim};
  if (object == Py_Ellipsis) return {Kind::Ellipsis};
  if (PySlice_Check(object)) {
    const auto* slice = reinterpret_cast<PySliceObject*>(object);
    const Size step = read_bound(reader, slice->step).value_or(1);
    require(!step.is(0), ErrorKind::Value, "a slice's step cannot be zero");
    return {Kind::Slice, read_bound(reader, slice->start), read_bound(reader, slice->stop), step};
  }
  if (reader.stand_ins && reader.stand_ins->is_anything(object)) throw Undecidable();
  if (!is_tensor(object)) {
    if (const std::optional<Size> index = reader.size(object)) return {Kind::Integer, index};
  }
  if (Tensor tensor = reader.tensor(object)) return {.kind = Kind::Tensor, .tensor = tensor};
  if (reader.stand_ins) throw Undecidable();
  if (PyIndex_Check(object) && !PyBool_Check(object) &&
      !PyObject_HasAttrString(object, "__array__")) {
    return {Kind::Integer, read_index(Object::own(PyNumber_Index(object)).get())};
  }
  const Object tensor = Object::own(
      PyObject_CallOneArg(import("typedtensor._construct", "index_tensor").get(), object));
  require(is_tensor(tensor.get()), ErrorKind::Type, "an index must be a tensor");
  return {.kind = Kind::Tensor, .tensor = unwrap(tensor.get())};
}

std::span<PyObject* const> components_of(PyObject* const& key) {
  if (!PyTuple_Check(key)) return {&key, 1};
  require(PyTuple_GET_SIZE(key) <= 2 * kMaxRank, ErrorKind::Axis, "too many indices");
  return {&PyTuple_GET_ITEM(key, 0), std::size_t(PyTuple_GET_SIZE(key))};
}

// As `read_subscript`, but only for small ints, slices of them, None and `...`.
bool read_plain(PyObject* key, Subscript& subscript) {
  const auto read = [](PyObject* part, auto& size) {
    const std::optional<int64> number = small_int(part);
    if (number) size = Size(std::min(*number, -Size::kLowest));
    return number || part == Py_None;
  };
  subscript.clear();
  for (PyObject* part : components_of(key)) {
    Selector& selector = subscript.emplace_back();
    if (PySlice_Check(part)) {
      const auto* slice = reinterpret_cast<PySliceObject*>(part);
      selector.kind = Selector::Kind::Slice;
      if (!read(slice->start, selector.start) || !read(slice->stop, selector.stop) ||
          !read(slice->step, selector.step) || selector.step.is(0)) {
        return false;
      }
    } else if (part == Py_None || part == Py_Ellipsis) {
      selector.kind = part == Py_None ? Selector::Kind::NewDim : Selector::Kind::Ellipsis;
    } else if (const std::optional<int64> index = small_int(part)) {
      selector.kind = Selector::Kind::Integer;
      selector.start = *index;
    } else {
      return false;
    }
  }
  return true;
}

bool has_nothing_to_record(const Tensor& tensor) {
  autograd::refresh(tensor);
  const TensorType& type = tensor.type();
  return !tensor.requires_grad() && type.layout.must_be(Layout::Dense) && type.dtype.must_be(kAll);
}

[[gnu::noinline]] Tensor any_subscript(const Tensor& tensor, PyObject* object) {
  Subscript key = read_subscript({}, object);
  const bool is_view =
      std::none_of(key.begin(), key.end(), [](const Selector& part) { return bool(part.tensor); });
  Arguments arguments;
  arguments.emplace_back(tensor);
  arguments.push_back(Value::box(std::move(key)));
  const Operation& operation = is_view ? ops::basic_subscript_operation : ops::getitem_operation;
  return std::move(call(operation, arguments)[0]);
}

[[gnu::flatten]] PyObject* get_subscript(PyObject* self, PyObject* object) {
  const Call call{self, &object, 1, nullptr};
  if (is_overridden(call)) return redirect("", "__getitem__", call);
  PyObject* result = guarded("__getitem__", [&] {
    // Reading a plain key runs no Python code, so one list can serve every call.
    static Subscript& plain = *new Subscript;
    if (has_nothing_to_record(unwrap(self)) && read_plain(object, plain)) {
      return wrap(ops::unrecorded_view(unwrap(self), plain));
    }
    return wrap(any_subscript(unwrap(self), object));
  });
  return result ? result : retry("", "__getitem__", call);
}

int set_subscript(PyObject* self, PyObject* key, PyObject* value) {
  static const Entry& setitem = *find_entry("Tensor.__setitem__");
  return guarded(nullptr, [&] {
    require(value != nullptr, ErrorKind::Type, "a tensor's elements cannot be deleted");
    PyObject* const arguments[] = {key, value};
    Object::own(invoke(setitem, {self, arguments, 2, nullptr}));
    return 0;
  });
}

}  // namespace

Subscript read_subscript(const Reader& reader, PyObject* object) {
  const std::span<PyObject* const> parts = components_of(object);
  Subscript subscript;
  subscript.reserve(parts.size());
  for (PyObject* part : parts) subscript.push_back(read_selector(reader, part));
  return subscript;
}

void connect_subscripts() {
  tensor_type->tp_as_mapping->mp_subscript = get_subscript;
  tensor_type->tp_as_mapping->mp_ass_subscript = set_subscript;
}

}  // namespace tt::python
