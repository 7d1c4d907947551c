#include "python/checker/scope.h"

#include <structmember.h>

#include <algorithm>
#include <memory>

namespace tt::python::checker {

PyTypeObject* scope_type = nullptr;

Name name_from(PyObject* string) {
  if (string == Py_None) return {};
  require(PyUnicode_Check(string), ErrorKind::Type, "a name must be a string");
  return Name::intern(utf8(string));
}

PyTypeObject* add_type(PyObject* module, PyType_Spec& spec) {
  auto* type = reinterpret_cast<PyTypeObject*>(Object::own(PyType_FromSpec(&spec)).release());
  check(PyModule_AddType(module, type));
  return type;
}

// Each reference is dropped only once its entry is gone, as that may run Python code.
void Bindings::roll_back(int mark) {
  while (sources.size() > mark) {
    const int last = sources.size() - 1;
    if (!waiting.empty() && waiting.back().source == last) {
      const Object pattern = std::move(waiting.back().pattern);
      waiting.pop_back();
      continue;
    }
    while (!bound.empty() && bound.back().source == last) bound.pop_back();
    extents.resize(sources.back().first);
    const Object place = std::move(sources.back().place);
    sources.pop_back();
  }
}

Object Bindings::dims(int first, int count) const {
  const SeenDims copy(extents.data() + first, extents.data() + first + count);
  Object pairs = Object::own(PyTuple_New(count));
  for (int i = 0; i < count; ++i) {
    const Object name = copy[i].name ? to_python(text(copy[i].name)) : Object::borrow(Py_None);
    PyObject* pair = Py_BuildValue("LO", static_cast<long long>(copy[i].size), name.get());
    PyTuple_SET_ITEM(pairs.get(), i, Object::own(pair).release());
  }
  return pairs;
}

namespace {

constexpr int kMostSpares = 16;
constexpr int kMostSpareEntries = 256;
Scope* spares[kMostSpares];
int spare_count = 0;

Scope* as_scope(PyObject* object) { return reinterpret_cast<Scope*>(object); }

// Not yet tracked by the collector.
Scope* allocate() {
  Scope* scope = PyObject_GC_New(Scope, scope_type);
  if (!scope) throw PythonError();
  new (&scope->bindings) Bindings;
  new (&scope->arguments) decltype(scope->arguments);
  new (&scope->keywords) Object;
  scope->owner = scope->notes = nullptr;
  return scope;
}

int clear(PyObject* self) {
  Scope* scope = as_scope(self);
  scope->bindings.roll_back(0);
  scope->keywords = {};
  while (!scope->arguments.empty()) {
    const Object argument = std::move(scope->arguments.back());
    scope->arguments.pop_back();
  }
  Py_CLEAR(scope->owner);
  Py_CLEAR(scope->notes);
  return 0;
}

int traverse_scope(PyObject* self, visitproc visit, void* arg) {
  Scope* scope = as_scope(self);
  for (const SeenValue& source : scope->bindings.sources) Py_VISIT(source.place.get());
  for (const Waiting& axis : scope->bindings.waiting) Py_VISIT(axis.pattern.get());
  for (const Object& argument : scope->arguments) Py_VISIT(argument.get());
  Py_VISIT(scope->owner);
  Py_VISIT(scope->notes);
  Py_VISIT(Py_TYPE(self));
  return 0;
}

void destroy_scope(PyObject* self) {
  PyObject_GC_UnTrack(self);
  Py_TRASHCAN_BEGIN(self, destroy_scope);
  clear(self);
  std::destroy_at(&as_scope(self)->bindings);
  std::destroy_at(&as_scope(self)->arguments);
  PyObject_GC_Del(self);
  Py_DECREF(scope_type);
  Py_TRASHCAN_END;
}

PyObject* create_scope(PyTypeObject*, PyObject* arguments, PyObject*) {
  return guarded("Scope", [&]() -> PyObject* {
    if (!PyArg_ParseTuple(arguments, ":Scope")) throw PythonError();
    Scope* scope = allocate();
    PyObject_GC_Track(scope);
    return &scope->ob_base;
  });
}

PyObject* current(PyObject*, PyObject*) {
  return Py_NewRef(Entered::current ? Entered::current : Py_None);
}

PyObject* run(PyObject* self, PyObject* const* arguments, Py_ssize_t count) {
  if (count == 0) return PyErr_Format(PyExc_TypeError, "run() needs a function");
  const Entered entered(as_scope(self));
  return PyObject_Vectorcall(arguments[0], arguments + 1, count - 1, nullptr);
}

PyObject* mark(PyObject* self, PyObject*) {
  return PyLong_FromLong(as_scope(self)->bindings.mark());
}

PyObject* roll_back(PyObject* self, PyObject* argument) {
  int mark;
  if (!PyArg_Parse(argument, "i", &mark)) return nullptr;
  as_scope(self)->bindings.roll_back(std::max(mark, 0));
  Py_RETURN_NONE;
}

// `value` is an integer, or for variadic dims a tuple of them. False if the variable has another
// value.
PyObject* bind(PyObject* self, PyObject* arguments) {
  return guarded("bind", [&]() -> PyObject* {
    int number;
    PyObject *name, *value, *place;
    if (!PyArg_ParseTuple(arguments, "iUOO", &number, &name, &value, &place)) throw PythonError();
    const VariableKind kind = VariableKind(number);
    const bool is_variadic = kind == VariableKind::Variadic;
    require(is_variadic ? PyTuple_Check(value)
                        : kind >= VariableKind::Gradient && kind <= VariableKind::Size,
            ErrorKind::Value, "the value does not suit the kind of variable");
    SeenDims sizes;
    for (int i = 0; i < (is_variadic ? PyTuple_GET_SIZE(value) : 1); ++i) {
      sizes.push_back({PyLong_AsLongLong(is_variadic ? PyTuple_GET_ITEM(value, i) : value), {}});
      if (PyErr_Occurred()) throw PythonError();
    }

    Bindings& bindings = as_scope(self)->bindings;
    const Name variable = name_from(name);
    if (const Binding* known = bindings.find(kind, variable)) {
      if (!is_variadic) return PyBool_FromLong(known->value == sizes[0].size);
      const SeenDim* first = bindings.extents.data() + known->value;
      return PyBool_FromLong(std::equal(sizes.begin(), sizes.end(), first, first + known->count,
                                        [](SeenDim a, SeenDim b) { return a.size == b.size; }));
    }
    const int source = bindings.add_source(place, 0);
    bindings.bound.push_back({kind, variable, source, -1,
                              is_variadic ? bindings.extents.size() : sizes[0].size, sizes.size()});
    if (is_variadic) bindings.extents.append(sizes.begin(), sizes.end());
    Py_RETURN_TRUE;
  });
}

PyObject* list_bindings(PyObject* self, PyObject*) {
  return guarded("bindings", [&] {
    // A copy, since allocating may let the collector run Python code.
    const Bindings bindings = as_scope(self)->bindings;
    Object rows = Object::own(PyList_New(0));
    for (const Binding& binding : bindings.bound) {
      const SeenValue& source = bindings.sources[binding.source];
      const Object value = binding.kind == VariableKind::Variadic
                               ? bindings.dims(binding.value, binding.count)
                           : binding.kind == VariableKind::DimName
                               ? to_python(text(Name{std::uint32_t(binding.value)}))
                               : Object::own(PyLong_FromLongLong(binding.value));
      const Object row = Object::own(Py_BuildValue(
          "isOOOi", int(binding.kind), text(binding.variable).c_str(), value.get(),
          source.place.get(), bindings.dims(source.first, source.rank).get(), binding.axis));
      check(PyList_Append(rows.get(), row.get()));
    }
    return rows.release();
  });
}

PyObject* list_arguments(PyObject* self, PyObject*) {
  return guarded("arguments", [&] {
    const Scope* scope = as_scope(self);
    PyObject* names = scope->keywords.get();
    const int positional = scope->arguments.size() - (names ? PyTuple_GET_SIZE(names) : 0);
    const Object by_position = Object::own(PyTuple_New(positional));
    const Object by_name = Object::own(PyDict_New());
    for (int i = 0; i < scope->arguments.size(); ++i) {
      PyObject* argument = scope->arguments[i].get();
      if (i < positional) {
        PyTuple_SET_ITEM(by_position.get(), i, Py_NewRef(argument));
      } else {
        check(PyDict_SetItem(by_name.get(), PyTuple_GET_ITEM(names, i - positional), argument));
      }
    }
    return PyTuple_Pack(2, by_position.get(), by_name.get());
  });
}

}  // namespace

CallScope::CallScope(PyObject* owner, PyObject* const* arguments, Py_ssize_t count,
                     PyObject* keywords)
    : scope_(spare_count ? spares[--spare_count] : allocate()) {
  scope_->owner = Py_NewRef(owner);
  if (keywords) {
    scope_->keywords = Object::borrow(keywords);
    count += PyTuple_GET_SIZE(keywords);
  }
  for (Py_ssize_t i = 0; i < count; ++i) scope_->arguments.push_back(Object::borrow(arguments[i]));
}

CallScope::~CallScope() {
  PyObject* object = &scope_->ob_base;
  const int entries = scope_->bindings.extents.size() + scope_->arguments.size();
  if (Py_REFCNT(object) > 1) {
    PyObject_GC_Track(object);
  } else if (entries <= kMostSpareEntries) {
    clear(object);
    if (spare_count < kMostSpares) {
      spares[spare_count++] = scope_;
      return;
    }
  }
  Py_DECREF(object);
}

void add_scope_type(PyObject* module) {
  static PyMethodDef methods[] = {
      {"current", current, METH_NOARGS | METH_STATIC, nullptr},
      {"run", reinterpret_cast<PyCFunction>(reinterpret_cast<void*>(run)), METH_FASTCALL, nullptr},
      {"mark", mark, METH_NOARGS, nullptr},
      {"roll_back", roll_back, METH_O, nullptr},
      {"bind", bind, METH_VARARGS, nullptr},
      {"bindings", list_bindings, METH_NOARGS, nullptr},
      {"arguments", list_arguments, METH_NOARGS, nullptr},
      {}};
  static PyMemberDef members[] = {{"owner", T_OBJECT, offsetof(Scope, owner), 0, nullptr},
                                  {"notes", T_OBJECT, offsetof(Scope, notes), 0, nullptr},
                                  {}};
  static PyType_Slot slots[] = {{Py_tp_new, reinterpret_cast<void*>(create_scope)},
                                {Py_tp_dealloc, reinterpret_cast<void*>(destroy_scope)},
                                {Py_tp_traverse, reinterpret_cast<void*>(traverse_scope)},
                                {Py_tp_clear, reinterpret_cast<void*>(clear)},
                                {Py_tp_methods, methods},
                                {Py_tp_members, members},
                                {}};
  static PyType_Spec spec = {"typedtensor._native.checker.Scope", sizeof(Scope), 0,
                             Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC | Py_TPFLAGS_IMMUTABLETYPE,
                             slots};
  scope_type = add_type(module, spec);
}

}  // namespace tt::python::checker
