// Changes in place, which reach a value under all its names.
#include "analysis/interpreter.h"

namespace tt::analysis {
namespace {

template <class Change>
void change_variables(Frame& frame, const Change& change) {
  const Path state = frame.state;
  // Binding a name that is there already moves no entry.
  for (const auto& [name, value] : state->variables) {
    if (const std::optional<Value> changed = change(value)) frame.bind(name, *changed);
  }
}

bool is_fresh(const Value& value) { return value.is<Instance>() && value.get<Instance>().fresh; }

void escape_part(Frame& frame, const Value& part, bool is_procedure) {
  if (is_fresh(part) && !part.get<Instance>().building) forget_modules(frame);
  if (is_procedure && part.tensor() && part.tensor()->gradient == kNoGradient) {
    forget(frame, [&](const Value& value) {
      return value.is_same(part) ? aged(frame.program, value) : value;
    });
  }
}

}  // namespace

void forget(Frame& frame, const std::function<Value(const Value&)>& change) {
  change_variables(frame, [&](const Value& value) {
    Value changed = transformed(value, change);
    return changed == value ? std::nullopt : std::optional(std::move(changed));
  });
}

void rebind_aliases(Frame& frame, const Value& old, const Value& changed) {
  change_variables(frame, [&](const Value& value) {
    return value.is_same(old) ? std::optional(changed) : std::nullopt;
  });
}

void forget_aliases(Frame& frame, const Value& container) {
  const auto is_it = [&](const Value& value) { return value.is_same(container); };
  change_variables(frame, [&](const Value& value) {
    const bool holds_it = value.is<Items>() && std::ranges::any_of(value.get<Items>().items, is_it);
    return is_it(value) || holds_it ? std::optional(Value()) : std::nullopt;
  });
}

void forget_gradients(Frame& frame, std::optional<Bits> stated) {
  forget(frame, [&](const Value& value) {
    const Array* array = value.as<Array>();
    const bool may_change = array && array->dtype.may_be(frame.program.groups.inexact) &&
                            (!stated || stated == array->gradient);
    return may_change ? array->with(Role::Gradient, {}) : value;
  });
  const auto holds_fresh = [](const auto& entry) { return is_fresh(entry.second); };
  if (!stated || std::ranges::any_of(frame.state->variables, holds_fresh)) forget_modules(frame);
}

void forget_shapes(Frame& frame, const Value& array) {
  const Value shapeless = array.get<Array>().with(Shape::unchecked());
  forget(frame, [&](const Value& value) { return value == array ? shapeless : value; });
}

void escape(Frame& frame, const Call& given, const Signature* signature) {
  const bool is_procedure = signature && signature->result->kind == Type::Kind::None;
  for (const Value& value : given.all()) {
    if (is_mutable(value)) forget_aliases(frame, value);
    for (const Value& part : value.is<Items>() ? value.get<Items>().items : Values{value}) {
      escape_part(frame, part, is_procedure);
    }
  }
}

Value aged(const Program& program, const Value& value, bool movable) {
  const DTypeGroups& groups = program.groups;
  return transformed(value, [&](const Value& leaf) -> Value {
    if (const Instance* made = leaf.as<Instance>(); made && made->fresh) {
      return Instance{made->cls, made->path, made->owner, made->attributes};
    }
    if (!leaf.tensor()) return leaf;
    Array old = *leaf.tensor();
    if (old.dtype.may_be(groups.inexact)) old.gradient = {};
    if (!movable) return old;
    old.device = {};
    old.dtype.variable = 0;
    for (const Bits kind : {groups.floating, groups.complex}) {
      if (old.dtype.may_be(kind)) old.dtype.possible |= kind.possible;
    }
    return old;
  });
}

}  // namespace tt::analysis
