#include "python/compat.h"

#include <algorithm>

#include "autograd/saved.h"
#include "core/modes.h"
#include "python/binding.h"
#include "python/values.h"

namespace py = pybind11;

namespace tt::python {
namespace {

// Kept for the life of the process.
PyTypeObject* size_class = nullptr;
PyObject* retry_handler = nullptr;
std::vector<PyTypeObject*>& watched_classes = *new std::vector<PyTypeObject*>;

thread_local bool is_watching = true;

// In C++, since a `__getitem__` in Python would slow every `x.shape[0]`.
PyObject* size_subscript(PyObject* self, PyObject* key) {
  return guarded(nullptr, [&] {
    Object part = Object::own(PyTuple_Type.tp_as_mapping->mp_subscript(self, key));
    return PySlice_Check(key) ? as_tuple_subclass(Py_TYPE(self), part).release() : part.release();
  });
}

Object create_size_base() {
  PyType_Slot slots[] = {{Py_mp_subscript, reinterpret_cast<void*>(size_subscript)}, {}};
  PyType_Spec spec{"typedtensor._native.SizeBase", 0, 0, Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE,
                   slots};
  return Object::own(PyType_FromSpecWithBases(&spec, reinterpret_cast<PyObject*>(&PyTuple_Type)));
}

PyTypeObject* subclass_of(PyObject* base, py::handle given) {
  auto* type = reinterpret_cast<PyTypeObject*>(given.ptr());
  auto* wanted = reinterpret_cast<PyTypeObject*>(base);
  require(PyType_Check(given.ptr()) && PyType_IsSubtype(type, wanted), ErrorKind::Type,
          "takes a subclass of ", wanted->tp_name);
  return type;
}

// The error that is set, which is then cleared.
Object take_error() {
  PyObject *type, *error, *traceback;
  PyErr_Fetch(&type, &error, &traceback);
  PyErr_NormalizeException(&type, &error, &traceback);
  if (traceback) PyException_SetTraceback(error, traceback);
  Py_XDECREF(type);
  Py_XDECREF(traceback);
  return Object::own(error);
}

PyObject* hand_over(PyObject* error, const char* module, const char* name, const Call& call) {
  const Object arguments = Object::own(PyList_New(0)), keywords = Object::own(PyDict_New());
  if (call.self) check(PyList_Append(arguments.get(), call.self));
  for (Py_ssize_t i = 0; i < call.positional; ++i) {
    check(PyList_Append(arguments.get(), call.arguments[i]));
  }
  for (Py_ssize_t i = 0; call.keywords && i < PyTuple_GET_SIZE(call.keywords); ++i) {
    check(PyDict_SetItem(keywords.get(), PyTuple_GET_ITEM(call.keywords, i),
                         call.arguments[call.positional + i]));
  }
  Object result = Object::own(PyObject_CallFunction(retry_handler, "OssOO", error,
                                                    call.self ? "Tensor" : module, name,
                                                    arguments.get(), keywords.get()));
  if (!PyExceptionInstance_Check(result.get())) return result.release();
  PyErr_SetObject(reinterpret_cast<PyObject*>(Py_TYPE(result.get())), result.get());
  return nullptr;
}

bool is_watched(PyObject* object) {
  return std::find(watched_classes.begin(), watched_classes.end(), Py_TYPE(object)) !=
         watched_classes.end();
}

}  // namespace

Object shape_to_python(const Ints& sizes) {
  Object plain = to_python(sizes);
  if (!size_class) return plain;
  return as_tuple_subclass(size_class, plain);
}

PyObject* retry(const char* module, const char* name, const Call& call) noexcept {
  // A call in an operation's Python body is the library's own, so it keeps our rules.
  if (!retry_handler || modes.is_internal) return nullptr;
  return guarded(nullptr, [&] { return hand_over(take_error().get(), module, name, call); });
}

bool has_watched_argument(const Call& call) noexcept {
  if (!is_watching) return false;
  const Py_ssize_t count = call.positional + (call.keywords ? PyTuple_GET_SIZE(call.keywords) : 0);
  return (call.self && is_watched(call.self)) ||
         std::any_of(call.arguments, call.arguments + count, [](PyObject* argument) {
           if (!PyList_Check(argument) && !PyTuple_Check(argument)) return is_watched(argument);
           PyObject** items = PySequence_Fast_ITEMS(argument);
           return std::any_of(items, items + PySequence_Fast_GET_SIZE(argument), is_watched);
         });
}

PyObject* redirect(const char* module, const char* name, const Call& call) noexcept {
  return guarded(nullptr, [&] { return hand_over(Py_None, module, name, call); });
}

void add_compat(PyObject* object) {
  auto module = py::reinterpret_borrow<py::module_>(object);
  static PyObject* size_base = create_size_base().release();
  module.attr("SizeBase") = py::handle(size_base);
  module.def("set_size_class", [](py::handle type) {
    size_class = subclass_of(size_base, type);
    type.inc_ref();
  });
  module.def("set_retry", [](py::function handler) { retry_handler = handler.release().ptr(); });
  module.def("watch_class", [](py::handle type) {
    require(retry_handler, ErrorKind::Value, "there is no handler for the calls");
    watched_classes.push_back(subclass_of(reinterpret_cast<PyObject*>(tensor_type), type));
    type.inc_ref();
    has_watched_classes = true;
  });
  module.def("set_watching", [](bool watching) { return std::exchange(is_watching, watching); });
  module.def("overlook_untracked_writes", [] { autograd::Saved::notices_every_write = false; });
  module.def("wrap_as", [](py::handle type, const Tensor& tensor) {
    auto* base = reinterpret_cast<PyObject*>(tensor_type);
    return adopted(Object::own(wrap_as(subclass_of(base, type), tensor)));
  });
}

}  // namespace tt::python
