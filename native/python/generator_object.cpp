#include "python/generator_object.h"

namespace tt::python {
namespace {

struct GeneratorObject {
  PyObject_HEAD Ref<Generator> generator;
};

PyTypeObject* generator_type = nullptr;

PyObject* adopt(PyTypeObject* type, Ref<Generator> generator) {
  PyObject* object = Object::own(type->tp_alloc(type, 0)).release();
  new (&reinterpret_cast<GeneratorObject*>(object)->generator) Ref(std::move(generator));
  return object;
}

PyObject* create_generator(PyTypeObject* type, PyObject*, PyObject*) {
  return guarded("Generator", [&] { return adopt(type, make<Generator>()); });
}

void destroy_generator(PyObject* object) {
  PyTypeObject* type = Py_TYPE(object);
  reinterpret_cast<GeneratorObject*>(object)->generator.~Ref();
  type->tp_free(object);
  Py_DECREF(type);
}

template <uint64 Generator::* kField>
PyGetSetDef field(const char* name) {
  return {name,
          [](PyObject* self, void*) {
            return PyLong_FromUnsignedLongLong(unwrap_generator(self).get()->*kField);
          },
          [](PyObject* self, PyObject* value, void*) {
            const uint64 bits = PyLong_AsUnsignedLongLongMask(value ? value : Py_None);
            if (PyErr_Occurred()) return -1;
            unwrap_generator(self).get()->*kField = bits;
            return 0;
          }};
}

PyObject* follow_default(PyObject* self, PyObject*) {
  reinterpret_cast<GeneratorObject*>(self)->generator = &default_generator();
  return Py_NewRef(self);
}

}  // namespace

void add_generator(PyObject* module) {
  static PyGetSetDef fields[] = {
      field<&Generator::seed>("_seed"), field<&Generator::counter>("_counter"), {}};
  static PyMethodDef methods[] = {{"_follow_default", follow_default, METH_NOARGS}, {}};
  PyType_Slot slots[] = {{Py_tp_new, reinterpret_cast<void*>(create_generator)},
                         {Py_tp_dealloc, reinterpret_cast<void*>(destroy_generator)},
                         {Py_tp_getset, fields},
                         {Py_tp_methods, methods},
                         {}};
  PyType_Spec spec{"typedtensor._native.Generator", sizeof(GeneratorObject), 0,
                   Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE, slots};
  generator_type = reinterpret_cast<PyTypeObject*>(Object::own(PyType_FromSpec(&spec)).release());
  check(PyModule_AddType(module, generator_type));
}

bool is_generator(PyObject* object) { return PyObject_TypeCheck(object, generator_type); }

Object wrap_generator(Ref<Generator> generator) {
  return Object::own(adopt(generator_type, std::move(generator)));
}

Ref<Generator> unwrap_generator(PyObject* object) {
  return reinterpret_cast<GeneratorObject*>(object)->generator;
}

}  // namespace tt::python
