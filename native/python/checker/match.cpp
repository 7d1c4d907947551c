// Matches one array against one pattern. Python code runs only before and after the scope is
// updated, never in between, so nothing can disturb a half-made update.
#include <algorithm>

#include "python/checker/facts.h"

namespace tt::python::checker {
namespace {

// `problem` selects the wording in typedtensor/_checks/wording.py.
struct Failure {
  const char* problem = nullptr;
  int entry = 0;  // of the pattern's axes or demands
  int axis = 0;

  explicit operator bool() const { return problem != nullptr; }
};

class Matcher {
 public:
  Matcher(Pattern* pattern, const Facts& facts, Bindings& bindings, int source)
      : object_(&pattern->ob_base),
        pattern_(pattern->content),
        facts_(facts),
        bindings_(bindings),
        source_(source),
        first_(bindings.sources[source].first) {}

  // Whether a formula still waits for a variable, so that the source must be kept.
  bool waits = false;

  Failure match() {
    if (!facts_.dtype_allowed) return {"property", int(VariableKind::DType)};
    for (int i = pattern_.only_demands_dtype ? int(VariableKind::DType) : 0; i < kPropertyCount;
         ++i) {
      if (Failure failure = match_property(i)) return failure;
    }
    const int entries = pattern_.axes.size();
    const int spare = facts_.rank - entries;
    if (pattern_.variadic < 0 ? spare != 0 : spare < -1) return {"rank"};
    for (int entry = 0, axis = 0; entry < entries; ++entry) {
      const bool is_variadic = entry == pattern_.variadic;
      if (Failure failure =
              is_variadic ? match_variadic(entry, spare + 1) : match_axis(entry, axis)) {
        return failure;
      }
      axis += is_variadic ? spare + 1 : 1;
    }
    return {};
  }

 private:
  bool tie(VariableKind kind, Name variable, int64 value, int axis) {
    if (const Binding* known = bindings_.find(kind, variable)) return known->value == value;
    bindings_.bound.emplace_back(kind, variable, source_, axis, value);
    return true;
  }

  Failure match_property(int index) {
    const VariableKind kind = VariableKind(index);
    const Demand& demand = pattern_.demands[index];
    const int64 code = facts_.codes[index];
    // Under `no_grad()` a missing flag proves nothing.
    if (kind == VariableKind::Gradient && !facts_.records_gradients && code == 0) return {};
    if (kind != VariableKind::DType && !demand.allows(code)) return {"property", index};
    if (demand.variable && !tie(kind, demand.variable, code, -1)) return {"tied property", index};
    return {};
  }

  Failure match_axis(int entry, int axis) {
    const AxisPattern& wanted = pattern_.axes[entry];
    const int64 size = bindings_.extents[first_ + axis].size;
    const Name name = bindings_.extents[first_ + axis].name;
    if (name) {
      if (wanted.name && wanted.name != name) return {"name", entry, axis};
      if (wanted.name_variable &&
          !tie(VariableKind::DimName, wanted.name_variable, name.id, axis)) {
        return {"tied name", entry, axis};
      }
    }
    if (size == kOpenSize || (size == 1 && wanted.may_be_1)) return {};
    if (wanted.variable) {
      if (!tie(VariableKind::Size, wanted.variable, size, axis)) return {"size", entry, axis};
    } else if (wanted.formula) {
      add_formula(entry, axis, size);
    } else if (wanted.size != kOpenSize && wanted.size != size) {
      return {"size", entry, axis};
    }
    return {};
  }

  // Of the items of a container, two that differ are enough to keep: one of them must be wrong.
  [[gnu::noinline]] void add_formula(int entry, int axis, int64 size) {
    const Names& inputs = pattern_.axes[entry].inputs;
    const auto is_bound = [&](Name input) {
      return bindings_.find(VariableKind::Size, input) != nullptr;
    };
    if (!std::all_of(inputs.begin(), inputs.end(), is_bound)) {
      int others = 0;
      for (const Waiting& other : bindings_.waiting) {
        if (other.pattern.get() != object_ || other.entry != entry) continue;
        if (bindings_.size_of(other) == size || ++others == 2) return;
      }
      waits = true;
    }
    bindings_.waiting.push_back({Object::borrow(object_), entry, source_, axis});
  }

  // Variadic dims start at the axis with their entry's number. A side marked `#` broadcasts to the
  // other.
  [[gnu::noinline]] Failure match_variadic(int entry, int count) {
    const AxisPattern& wanted = pattern_.axes[entry];
    if (!wanted.variable) return {};
    const Binding* found = bindings_.find(VariableKind::Variadic, wanted.variable);
    if (!found) {
      bindings_.bound.push_back({VariableKind::Variadic, wanted.variable, source_, entry,
                                 first_ + entry, count, wanted.may_be_1});
      return {};
    }
    const Binding known = *found;
    if ((count < known.count && !wanted.may_be_1) || (count > known.count && !known.broadcasts)) {
      return {"variadic", entry, -1};
    }

    const int rank = std::max(count, known.count);
    const bool broadcasts = known.broadcasts && wanted.may_be_1;
    bool learnt = rank != known.count || broadcasts != known.broadcasts;
    SeenDims merged;
    for (int from_end = rank; from_end > 0; --from_end) {
      const int axis = entry + count - from_end;
      const SeenDim absent{1, {}};
      const SeenDim given = from_end <= count ? bindings_.extents[first_ + axis] : absent;
      const SeenDim before = from_end <= known.count
                                 ? bindings_.extents[known.value + known.count - from_end]
                                 : absent;
      if (given.name && before.name && given.name != before.name) return {"variadic", entry, axis};
      SeenDim both{before.size, before.name ? before.name : given.name};
      if (given.size != before.size && !(given.size == 1 && wanted.may_be_1)) {
        if (before.size == kOpenSize || (before.size == 1 && known.broadcasts)) {
          both.size = given.size;
        } else if (given.size != kOpenSize) {
          return {"variadic", entry, axis};
        }
      }
      learnt |= both.size != before.size || both.name != before.name;
      merged.push_back(both);
    }
    if (learnt) {
      bindings_.bound.push_back({VariableKind::Variadic, wanted.variable, source_, entry,
                                 bindings_.extents.size(), rank, broadcasts});
      bindings_.extents.append(merged.begin(), merged.end());
    }
    return {};
  }

  PyObject* object_;
  const ArrayPattern& pattern_;
  const Facts& facts_;
  Bindings& bindings_;
  int source_;
  int first_;  // of the array's shape, in the extents
};

[[gnu::cold]] Object report(const ArrayPattern& pattern, Failure failure, Scope* scope, int source,
                            PyObject* detail) {
  const SeenValue where = scope->bindings.sources[source];
  const Object shape = scope->bindings.dims(where.first, where.rank);
  return Object::own(PyObject_CallMethod(pattern.helper.get(), "mismatch", "siiOOOO",
                                         failure.problem, failure.entry, failure.axis, detail,
                                         shape.get(), where.place.get(), scope));
}

// Evaluates the formulas that `source` has brought or completed.
[[gnu::noinline]] Object settle(Scope* scope, int source) {
  const Bindings& bindings = scope->bindings;
  for (int i = 0; i < bindings.waiting.size(); ++i) {
    const Waiting waiting = bindings.waiting[i];
    const ArrayPattern& pattern = reinterpret_cast<Pattern*>(waiting.pattern.get())->content;
    const AxisPattern& axis = pattern.axes[waiting.entry];
    const int64 size = bindings.size_of(waiting);

    SmallVector<int64, 6> inputs;
    bool is_new = waiting.source == source;
    for (Name variable : axis.inputs) {
      const Binding* known = bindings.find(VariableKind::Size, variable);
      if (!known) break;
      inputs.push_back(known->value);
      is_new |= known->source == source;
    }
    if (!is_new || inputs.size() < axis.inputs.size()) continue;

    const Object sizes = Object::own(PyTuple_New(inputs.size()));
    for (int j = 0; j < inputs.size(); ++j) {
      PyTuple_SET_ITEM(sizes.get(), j, Object::own(PyLong_FromLongLong(inputs[j])).release());
    }
    const Object value =
        Object::own(PyObject_CallFunctionObjArgs(axis.formula, sizes.get(), scope, nullptr));
    if (value.get() == Py_None) continue;
    const int equal =
        PyObject_RichCompareBool(value.get(), Object::own(PyLong_FromLongLong(size)).get(), Py_EQ);
    check(equal);
    if (!equal && waiting.source < bindings.mark()) {
      return report(pattern, {"formula", waiting.entry, waiting.axis}, scope, waiting.source,
                    value.get());
    }
  }
  return {};
}

}  // namespace

Object match(Pattern* pattern, PyObject* value, Scope* scope, PyObject* place) {
  Bindings& bindings = scope->bindings;
  Facts facts;
  if (!read_facts(pattern->content, value, facts, bindings)) {
    return Object::own(
        PyObject_CallMethod(pattern->content.helper.get(), "wrong_class", "OO", value, place));
  }

  const int bound = bindings.bound.size();
  const int source = bindings.add_source(place, facts.rank);
  Matcher matcher(pattern, facts, bindings, source);
  const Failure failure = matcher.match();
  const bool taught = bindings.bound.size() > bound || matcher.waits;

  Object mismatch;
  try {
    if (failure) {
      const int64 code = facts.codes[std::min(failure.entry, kPropertyCount - 1)];
      const Object detail = Object::own(PyLong_FromLongLong(code));
      mismatch = report(pattern->content, failure, scope, source, detail.get());
    } else if (!bindings.waiting.empty()) {
      mismatch = settle(scope, source);
    }
  } catch (...) {
    bindings.roll_back(source);
    throw;
  }
  if (mismatch || !taught) bindings.roll_back(source);
  return mismatch;
}

}  // namespace tt::python::checker
