// What one checked call has learnt about its variables.
#pragma once

#include "core/name.h"
#include "core/numbers.h"
#include "generated/enums/variable_kind.h"
#include "python/object.h"

namespace tt::python::checker {

// The size of an axis that another library leaves open or symbolic. It fits everything.
inline constexpr int64 kOpenSize = -1;

struct SeenDim {
  SeenDim(int64 size = kOpenSize, Name name = {}) : size(size), name(name) {}

  int64 size;
  Name name;
};
using SeenDims = SmallVector<SeenDim, 8>;

// A value that taught the scope something. `place` names it in messages.
struct SeenValue {
  Object place;
  int first;  // of its shape, in `extents`
  int rank;
};

struct Binding {
  // For building in place, which is markedly quicker than copying a temporary.
  Binding(VariableKind kind, Name variable, int source, int axis, int64 value, int count = 0,
          bool broadcasts = false)
      : kind(kind),
        variable(variable),
        source(source),
        axis(axis),
        value(value),
        count(count),
        broadcasts(broadcasts) {}

  VariableKind kind;
  Name variable;
  int source;
  int axis;
  int64 value;      // a size, a name's id, a property's code, or a position in `extents`
  int count;        // of variadic dims
  bool broadcasts;  // they have only been seen as `*#name`, so they may still grow
};

// An axis such as `2*n` that waits for its variables.
struct Waiting {
  Object pattern;
  int entry;  // of the pattern's axes
  int source;
  int axis;
};

// Everything is appended and nothing changed, so the count of sources marks a state to go back to.
struct Bindings {
  SmallVector<SeenValue, 6> sources;
  SmallVector<SeenDim, 24> extents;
  SmallVector<Binding, 12> bound;
  SmallVector<Waiting, 2> waiting;

  int mark() const { return sources.size(); }
  void roll_back(int mark);
  // Starts a source whose shape is the last `rank` extents.
  int add_source(PyObject* place, int rank) {
    sources.emplace_back() = {Object::borrow(place), extents.size() - rank, rank};
    return mark() - 1;
  }
  // The latest binding; valid until the next one is added.
  const Binding* find(VariableKind kind, Name variable) const {
    for (const Binding* binding = bound.end(); binding-- != bound.begin();) {
      if (binding->variable == variable && binding->kind == kind) return binding;
    }
    return nullptr;
  }
  int64 size_of(const Waiting& axis) const {
    return extents[sources[axis.source].first + axis.axis].size;
  }
  // A tuple of (size, name) pairs.
  Object dims(int first, int count) const;
};

struct Scope {
  PyObject_HEAD Bindings bindings;
  SmallVector<Object, 8> arguments;
  Object keywords;  // the names of the last arguments
  PyObject* owner;
  PyObject* notes;
};

extern PyTypeObject* scope_type;
void add_scope_type(PyObject* module);

// Makes a scope the thread's current one for as long as it lives.
class Entered {
 public:
  explicit Entered(Scope* scope)
      : slot_(current), outer_(std::exchange(slot_, Py_NewRef(&scope->ob_base))) {}
  Entered(const Entered&) = delete;
  ~Entered() { Py_XDECREF(std::exchange(slot_, outer_)); }

  // An owned reference, since greenlets may leave scopes in another order than they entered them.
  static inline thread_local PyObject* current = nullptr;

 private:
  PyObject*& slot_;
  PyObject* outer_;
};

// The scope of one call. It is reused unless the call's result, such as a generator, keeps it.
class CallScope {
 public:
  CallScope(PyObject* owner, PyObject* const* arguments, Py_ssize_t count, PyObject* keywords);
  CallScope(const CallScope&) = delete;
  ~CallScope();
  Scope* get() const { return scope_; }

 private:
  Scope* scope_;
};

// None gives the unnamed.
Name name_from(PyObject* string);
// Creates a type and adds it to the module.
PyTypeObject* add_type(PyObject* module, PyType_Spec& spec);

}  // namespace tt::python::checker
