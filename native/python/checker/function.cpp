// What `checked` returns: a function that checks its arguments and its result.
#include "python/checker/checker.h"
#include "python/checker/pattern.h"
#include "python/checker/untraced.h"

// After Python.h.
#include <structmember.h>

#include <memory>

namespace tt::python::checker {
namespace {

// One check. Its pointers are borrowed from the tuple that the plan compiled.
struct PlanStep {
  int position = -1;
  PyObject* keyword = nullptr;  // with no position either, the step always runs, on None
  PyObject* place = nullptr;
  PyObject* accepted = nullptr;  // classes whose instances pass at once
  PyObject* check = nullptr;     // a pattern, or a Python function called in the same way
};

struct CompiledPlan {
  Object compiled;  // null until the plan has resolved its annotations
  std::vector<PlanStep> arguments;
  PlanStep result;
  PyObject* follow = nullptr;  // wraps a result whose values come later, such as a generator
};

struct CheckedFunction {
  PyObject_HEAD vectorcallfunc call;
  PyObject* function;
  PyObject* plan;
  PyObject* attributes;
  PyObject* weak_references;
  bool disabled;
  CompiledPlan program;
};

CheckedFunction* as_checked(PyObject* object) { return reinterpret_cast<CheckedFunction*>(object); }

PlanStep step_from(PyObject* entry) {
  PlanStep step;
  require(PyTuple_Check(entry), ErrorKind::Type, "a step must be a tuple");
  if (!PyArg_ParseTuple(entry, "iOOO!O", &step.position, &step.keyword, &step.place, &PyTuple_Type,
                        &step.accepted, &step.check)) {
    throw PythonError();
  }
  if (!PyUnicode_Check(step.keyword)) step.keyword = nullptr;
  for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(step.accepted); ++i) {
    require(PyType_Check(PyTuple_GET_ITEM(step.accepted, i)), ErrorKind::Type, "expected a class");
  }
  return step;
}

[[gnu::cold]] void compile(CheckedFunction* self) {
  CompiledPlan program;
  program.compiled = Object::own(PyObject_CallMethod(self->plan, "compile", nullptr));
  PyObject *steps, *result, *follow;
  require(PyTuple_Check(program.compiled.get()), ErrorKind::Type, "a program must be a tuple");
  if (!PyArg_ParseTuple(program.compiled.get(), "O!OO", &PyTuple_Type, &steps, &result, &follow)) {
    throw PythonError();
  }
  for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(steps); ++i) {
    program.arguments.push_back(step_from(PyTuple_GET_ITEM(steps, i)));
  }
  if (result != Py_None) program.result = step_from(result);
  if (follow != Py_None) program.follow = follow;
  // Another thread may have got here first, and be running its program.
  if (!self->program.compiled) self->program = std::move(program);
}

// Null if the caller left the argument out.
PyObject* find_argument(const PlanStep& step, PyObject* const* arguments, Py_ssize_t positional,
                        PyObject* keywords) {
  if (step.position >= 0 && step.position < positional) return arguments[step.position];
  if (!step.keyword) return step.position < 0 ? Py_None : nullptr;
  for (Py_ssize_t i = 0; keywords && i < PyTuple_GET_SIZE(keywords); ++i) {
    PyObject* keyword = PyTuple_GET_ITEM(keywords, i);
    if (keyword == step.keyword || PyUnicode_Compare(keyword, step.keyword) == 0) {
      return arguments[positional + i];
    }
  }
  return nullptr;
}

// False, with the error set, for a mismatch. Raising here ends the traceback at the caller's line.
bool passes(const PlanStep& step, PyObject* value, Scope* scope, PyObject* plan) {
  for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(step.accepted); ++i) {
    auto* accepted = reinterpret_cast<PyTypeObject*>(PyTuple_GET_ITEM(step.accepted, i));
    if (PyObject_TypeCheck(value, accepted)) return true;
  }
  Object mismatch;
  if (Py_IS_TYPE(step.check, pattern_type)) {
    mismatch = match(reinterpret_cast<Pattern*>(step.check), value, scope, step.place);
  } else {
    PyObject* arguments[] = {value, &scope->ob_base, step.place};
    mismatch = Object::own(PyObject_Vectorcall(step.check, arguments, 3, nullptr));
  }
  if (!mismatch || mismatch.get() == Py_None) return true;
  const Object error = Object::own(PyObject_CallMethod(plan, "error", "(O)", mismatch.get()));
  PyErr_SetObject(reinterpret_cast<PyObject*>(Py_TYPE(error.get())), error.get());
  return false;
}

bool arguments_pass(CheckedFunction* self, Scope* scope, PyObject* const* arguments,
                    Py_ssize_t positional, PyObject* keywords) {
  const Untraced untraced;
  if (!self->program.compiled) compile(self);
  for (const PlanStep& step : self->program.arguments) {
    PyObject* value = find_argument(step, arguments, positional, keywords);
    if (value && !passes(step, value, scope, self->plan)) return false;
  }
  return true;
}

PyObject* checked_result(CheckedFunction* self, Scope* scope, Object result) {
  const Untraced untraced;
  const CompiledPlan& program = self->program;
  if (program.result.check && !passes(program.result, result.get(), scope, self->plan)) {
    return nullptr;
  }
  if (!program.follow) return result.release();
  return PyObject_CallFunctionObjArgs(program.follow, result.get(), scope, nullptr);
}

PyObject* call(PyObject* object, PyObject* const* arguments, size_t count, PyObject* keywords) {
  CheckedFunction* self = as_checked(object);
  if (self->disabled) return PyObject_Vectorcall(self->function, arguments, count, keywords);
  return guarded(nullptr, [&]() -> PyObject* {
    const Py_ssize_t positional = PyVectorcall_NARGS(count);
    const CallScope scope(self->plan, arguments, positional, keywords);
    const Entered entered(scope.get());
    if (!arguments_pass(self, scope.get(), arguments, positional, keywords)) return nullptr;
    PyObject* result = PyObject_Vectorcall(self->function, arguments, count, keywords);
    return result ? checked_result(self, scope.get(), Object::own(result)) : nullptr;
  });
}

PyObject* create(PyTypeObject* type, PyObject* arguments, PyObject*) {
  PyObject *function, *plan;
  if (!PyArg_ParseTuple(arguments, "OO:CheckedFunction", &function, &plan)) return nullptr;
  PyObject* object = type->tp_alloc(type, 0);
  if (!object) return nullptr;
  CheckedFunction* self = as_checked(object);
  self->call = call;
  self->function = Py_NewRef(function);
  self->plan = Py_NewRef(plan);
  new (&self->program) CompiledPlan;
  return object;
}

int traverse(PyObject* object, visitproc visit, void* arg) {
  CheckedFunction* self = as_checked(object);
  for (PyObject* held :
       {self->function, self->plan, self->attributes, self->program.compiled.get()}) {
    Py_VISIT(held);
  }
  Py_VISIT(Py_TYPE(object));
  return 0;
}

void destroy(PyObject* object) {
  CheckedFunction* self = as_checked(object);
  PyTypeObject* type = Py_TYPE(object);
  PyObject_GC_UnTrack(object);
  if (self->weak_references) PyObject_ClearWeakRefs(object);
  std::destroy_at(&self->program);
  for (PyObject* held : {self->function, self->plan, self->attributes}) Py_XDECREF(held);
  PyObject_GC_Del(object);
  Py_DECREF(type);
}

// The rest makes it pass for the function that it wraps, since `inspect`, `pickle`, mocks and
// compilers treat functions apart from other callables.

PyObject* bind_to(PyObject* object, PyObject* instance, PyObject*) {
  return instance && instance != Py_None ? PyMethod_New(object, instance) : Py_NewRef(object);
}

PyObject* get_attribute(PyObject* object, PyObject* name) {
  PyObject* found = PyObject_GenericGetAttr(object, name);
  if (found || !PyErr_ExceptionMatches(PyExc_AttributeError)) return found;
  PyErr_Clear();
  return PyObject_GetAttr(as_checked(object)->function, name);
}

int set_attribute(PyObject* object, PyObject* name, PyObject* value) {
  if (PyUnicode_Check(name) && PyUnicode_CompareWithASCIIString(name, "__no_type_check__") == 0) {
    as_checked(object)->disabled = value == Py_True;
  }
  return PyObject_GenericSetAttr(object, name, value);
}

// A pickler that took it for a function would copy the bare code, and the copy would not check.
bool a_pickler_asks() {
  PyFrameObject* frame = PyEval_GetFrame();
  if (!frame) return false;
  PyCodeObject* code = PyFrame_GetCode(frame);
  const bool asks = PyUnicode_CompareWithASCIIString(code->co_name, "reducer_override") == 0;
  Py_DECREF(code);
  return asks;
}

PyObject* get_class(PyObject* object, void*) {
  const bool is_function = PyFunction_Check(as_checked(object)->function) && !a_pickler_asks();
  return Py_NewRef(is_function ? &PyFunction_Type : Py_TYPE(object));
}

PyObject* represent(PyObject* object) {
  return PyUnicode_FromFormat("<checked %R>", as_checked(object)->function);
}

PyObject* itself(PyObject* object, PyObject*) { return Py_NewRef(object); }

void add_function_type(PyObject* module) {
  static PyMemberDef members[] = {
      {"__vectorcalloffset__", T_PYSSIZET, offsetof(CheckedFunction, call), READONLY, nullptr},
      {"__dictoffset__", T_PYSSIZET, offsetof(CheckedFunction, attributes), READONLY, nullptr},
      {"__weaklistoffset__", T_PYSSIZET, offsetof(CheckedFunction, weak_references), READONLY,
       nullptr},
      // `torch.compile` traces this in our place. In `__dict__`, other decorators would copy it.
      {"_torchdynamo_inline", T_OBJECT, offsetof(CheckedFunction, function), READONLY, nullptr},
      {"_plan", T_OBJECT, offsetof(CheckedFunction, plan), READONLY, nullptr},
      {}};
  static PyGetSetDef properties[] = {
      {"__class__", get_class, nullptr, nullptr, nullptr},
      {"__dict__", PyObject_GenericGetDict, PyObject_GenericSetDict, nullptr, nullptr},
      {}};
  static PyMethodDef methods[] = {
      {"__copy__", itself, METH_NOARGS, nullptr}, {"__deepcopy__", itself, METH_O, nullptr}, {}};
  static PyType_Slot slots[] = {{Py_tp_new, reinterpret_cast<void*>(create)},
                                {Py_tp_dealloc, reinterpret_cast<void*>(destroy)},
                                {Py_tp_traverse, reinterpret_cast<void*>(traverse)},
                                {Py_tp_call, reinterpret_cast<void*>(PyVectorcall_Call)},
                                {Py_tp_descr_get, reinterpret_cast<void*>(bind_to)},
                                {Py_tp_getattro, reinterpret_cast<void*>(get_attribute)},
                                {Py_tp_setattro, reinterpret_cast<void*>(set_attribute)},
                                {Py_tp_repr, reinterpret_cast<void*>(represent)},
                                {Py_tp_members, members},
                                {Py_tp_getset, properties},
                                {Py_tp_methods, methods},
                                {}};
  static PyType_Spec spec = {"typedtensor._native.checker.CheckedFunction", sizeof(CheckedFunction),
                             0,
                             Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC | Py_TPFLAGS_IMMUTABLETYPE |
                                 Py_TPFLAGS_HAVE_VECTORCALL | Py_TPFLAGS_METHOD_DESCRIPTOR,
                             slots};
  add_type(module, spec);
}

}  // namespace
}  // namespace tt::python::checker

void tt::python::add_checker(PyObject* module) {
  checker::add_scope_type(module);
  checker::add_pattern_type(module);
  checker::add_function_type(module);
}
