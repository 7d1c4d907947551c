#include "python/tensor_object.h"

#include <structmember.h>

#include "python/buffer.h"
#include "python/collector.h"
#include "python/operators.h"
#include "python/tensor_members.h"

namespace tt::python {

PyTypeObject* tensor_type = nullptr;

namespace {

// The memory of the last plain tensor to die, since most die just before the next is made.
void* spare_object = nullptr;

TensorObject& object_of(PyObject* object) { return *reinterpret_cast<TensorObject*>(object); }

PyObject* adopt(PyObject* object, Tensor tensor) {
  if (!object) throw PythonError();
  tensor->python = object;
  new (&object_of(object).tensor) Tensor(std::move(tensor));
  object_of(object).weak_references = object_of(object).proxy = nullptr;
  return object;
}

// Callers of `wrap` hold references that a collection's finalisers could invalidate.
[[gnu::noinline]] PyObject* allocate_without_collecting() {
  const CollectionsPaused paused;
  return PyObject_GC_New(PyObject, tensor_type);
}

[[gnu::noinline]] void drop_proxy(PyObject* object) {
  if (Py_IS_TYPE(object, tensor_type)) PyObject_GC_UnTrack(object);
  Py_CLEAR(object_of(object).proxy);
}

void disown(PyObject* object) {
  const Tensor& tensor = unwrap(object);
  if (tensor->python == object) tensor->python = nullptr;
  if (object_of(object).proxy) [[unlikely]] {
    drop_proxy(object);
  }
}

int traverse(PyObject* object, visitproc visit, void* arg) {
  Py_VISIT(Py_TYPE(object));
  Py_VISIT(object_of(object).proxy);
  return 0;
}

// For subclasses such as `Parameter`: the same memory, with no history.
PyObject* create(PyTypeObject* type, PyObject* arguments, PyObject* keywords) {
  return guarded("Tensor", [&] {
    require(PyTuple_GET_SIZE(arguments) == 1 && is_tensor(PyTuple_GET_ITEM(arguments, 0)) &&
                (!keywords || PyDict_GET_SIZE(keywords) == 0),
            ErrorKind::Type, "takes one tensor; make a new one with tt.tensor or tt.zeros");
    return wrap_as(type, unwrap(PyTuple_GET_ITEM(arguments, 0)).without_history());
  });
}

[[gnu::flatten]] void destroy(PyObject* object) {
  PyTypeObject* type = Py_TYPE(object);
  if (type != tensor_type) PyObject_GC_UnTrack(object);
  disown(object);
  if (object_of(object).weak_references) PyObject_ClearWeakRefs(object);
  object_of(object).tensor.~Tensor();
  if (type == tensor_type && !spare_object) {
    spare_object = object;
  } else {
    type->tp_free(object);
  }
  Py_DECREF(type);
}

}  // namespace

void create_tensor_type() {
  static PyMemberDef members[] = {
      {"__weaklistoffset__", T_PYSSIZET, sizeof(PyObject) + sizeof(Tensor), READONLY}, {}};
  static const char doc[] =
      "An array whose type is `Tensor[Gradient, Layout, Device, DType, Shape]`.";
  std::vector<PyType_Slot> slots = operator_slots();
  for (const PyType_Slot& slot : member_slots()) slots.push_back(slot);
  slots.insert(slots.end(), {{Py_tp_new, reinterpret_cast<void*>(create)},
                             {Py_tp_dealloc, reinterpret_cast<void*>(destroy)},
                             {Py_tp_traverse, reinterpret_cast<void*>(traverse)},
                             {Py_tp_hash, reinterpret_cast<void*>(PyBaseObject_Type.tp_hash)},
                             {Py_bf_getbuffer, reinterpret_cast<void*>(export_buffer)},
                             {Py_bf_releasebuffer, reinterpret_cast<void*>(release_buffer)},
                             {Py_tp_members, members},
                             {Py_tp_doc, const_cast<char*>(doc)},
                             {}});
  PyType_Spec spec{"typedtensor.Tensor", sizeof(TensorObject), 0,
                   Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_HAVE_GC, slots.data()};
  tensor_type = reinterpret_cast<PyTypeObject*>(Object::own(PyType_FromSpec(&spec)).release());
}

PyObject* wrap(Tensor tensor) {
  if (!tensor) Py_RETURN_NONE;
  auto* live = static_cast<PyObject*>(tensor->python);
  // A subclass's instance runs finalisers before `destroy` sees it.
  if (live && Py_REFCNT(live) > 0) return Py_NewRef(live);
  auto* spare = static_cast<PyObject*>(std::exchange(spare_object, nullptr));
  return adopt(spare ? PyObject_Init(spare, tensor_type) : allocate_without_collecting(),
               std::move(tensor));
}

PyObject* wrap_as(PyTypeObject* type, Tensor tensor) {
  return adopt(type->tp_alloc(type, 0), std::move(tensor));
}

void repoint(PyObject* object, Tensor tensor) {
  disown(object);
  tensor->python = object;
  object_of(object).tensor = std::move(tensor);
}

}  // namespace tt::python
