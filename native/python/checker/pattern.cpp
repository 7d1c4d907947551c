#include "python/checker/pattern.h"

#include <structmember.h>

#include <memory>

namespace tt::python::checker {

PyTypeObject* pattern_type = nullptr;

namespace {

Pattern* as_pattern(PyObject* object) { return reinterpret_cast<Pattern*>(object); }

PyObject* call_pattern(PyObject* self, PyObject* const* arguments, size_t count,
                       PyObject* keywords) {
  return guarded(nullptr, [&] {
    require(PyVectorcall_NARGS(count) == 3 && !keywords && Py_IS_TYPE(arguments[1], scope_type),
            ErrorKind::Type, "a pattern takes a value, a scope and a place");
    Object mismatch =
        match(as_pattern(self), arguments[0], reinterpret_cast<Scope*>(arguments[1]), arguments[2]);
    return mismatch ? mismatch.release() : Py_NewRef(Py_None);
  });
}

AxisPattern axis_from(PyObject* entry) {
  PyObject *size, *inputs, *name, *name_variable;
  int may_be_1;
  if (!PyArg_Parse(entry, "(OO!OOp)", &size, &PyTuple_Type, &inputs, &name, &name_variable,
                   &may_be_1)) {
    throw PythonError();
  }
  AxisPattern axis;
  if (PyLong_Check(size)) {
    axis.size = PyLong_AsLongLong(size);
    if (PyErr_Occurred()) throw PythonError();
  } else if (PyCallable_Check(size)) {
    axis.formula = size;
  } else {
    axis.variable = name_from(size);
  }
  for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(inputs); ++i) {
    axis.inputs.push_back(name_from(PyTuple_GET_ITEM(inputs, i)));
  }
  axis.name = name_from(name);
  axis.name_variable = name_from(name_variable);
  axis.may_be_1 = may_be_1;
  return axis;
}

PyObject* create_pattern(PyTypeObject* type, PyObject* arguments, PyObject*) {
  return guarded("Pattern", [&] {
    ArrayPattern content;
    Demand* demands = content.demands;
    PyObject *helper, *array, *entries, *variables[kPropertyCount];
    if (!PyArg_ParseTuple(arguments, "OO((IO)(IO)(IO)(IO))O!i", &helper, &array,
                          &demands[0].allowed, &variables[0], &demands[1].allowed, &variables[1],
                          &demands[2].allowed, &variables[2], &demands[3].allowed, &variables[3],
                          &PyTuple_Type, &entries, &content.variadic)) {
      throw PythonError();
    }
    content.helper = Object::borrow(helper);
    content.array = Object::borrow(array);
    content.entries = Object::borrow(entries);
    for (int i = 0; i < kPropertyCount; ++i) {
      demands[i].variable = name_from(variables[i]);
      if (VariableKind(i) != VariableKind::DType && !demands[i].is_trivial())
        content.only_demands_dtype = false;
    }
    for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(entries); ++i) {
      PyObject* entry = PyTuple_GET_ITEM(entries, i);
      require(PyTuple_CheckExact(entry), ErrorKind::Type, "an axis must be a tuple");
      content.axes.push_back(axis_from(entry));
    }
    require(content.variadic >= -1 && content.variadic < PyTuple_GET_SIZE(entries),
            ErrorKind::Value, "the variadic axis is not one of the axes");

    Object self = Object::own(type->tp_alloc(type, 0));
    as_pattern(self.get())->call = call_pattern;
    new (&as_pattern(self.get())->content) ArrayPattern(std::move(content));
    return self.release();
  });
}

int traverse_pattern(PyObject* self, visitproc visit, void* arg) {
  const ArrayPattern& content = as_pattern(self)->content;
  for (auto* held : {&content.helper, &content.array, &content.entries, &content.last_dtype}) {
    Py_VISIT(held->get());
  }
  Py_VISIT(Py_TYPE(self));
  return 0;
}

void destroy_pattern(PyObject* self) {
  PyObject_GC_UnTrack(self);
  std::destroy_at(&as_pattern(self)->content);
  PyObject_GC_Del(self);
  Py_DECREF(pattern_type);
}

}  // namespace

void add_pattern_type(PyObject* module) {
  static PyMemberDef members[] = {
      {"__vectorcalloffset__", T_PYSSIZET, offsetof(Pattern, call), READONLY, nullptr}, {}};
  static PyType_Slot slots[] = {{Py_tp_new, reinterpret_cast<void*>(create_pattern)},
                                {Py_tp_dealloc, reinterpret_cast<void*>(destroy_pattern)},
                                {Py_tp_traverse, reinterpret_cast<void*>(traverse_pattern)},
                                {Py_tp_call, reinterpret_cast<void*>(PyVectorcall_Call)},
                                {Py_tp_members, members},
                                {}};
  static PyType_Spec spec = {"typedtensor._native.checker.Pattern", sizeof(Pattern), 0,
                             Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC | Py_TPFLAGS_IMMUTABLETYPE |
                                 Py_TPFLAGS_HAVE_VECTORCALL,
                             slots};
  pattern_type = add_type(module, spec);
}

}  // namespace tt::python::checker
