// What an instance's constructor put in it, and what may have changed since.
#include "analysis/interpreter.h"

namespace tt::analysis {
namespace {

bool is_settled(Program& program, const Class& cls, Name name) {
  if (!is_ours(cls.fullname) && program.set_from_outside().contains(name)) return false;
  const std::optional<NameSet>& changing = cls.changing_attributes();
  return cls.is_named_tuple || (changing && !changing->contains(name));
}

Value declared_attribute(Frame& frame, const Value& self, const Variable& variable,
                         const Node& node) {
  const Instance& instance = self.get<Instance>();
  const Name name = variable.name;
  const Named arguments = as_self(self);
  Scope scope(frame);
  scope.read_from(&arguments, node);
  if (!is_settled(frame.program, *instance.cls, name)) return scope.value(*variable.type());
  scope.origin = Origin::Parameter, scope.owner = instance.owner,
  scope.prefix = prefix_of(instance);
  const bool assigned = attributes_of(frame, instance)->all().contains(name);
  // Any other attribute may be computed from its neighbours, so it is nobody's sibling.
  const Owner owner =
      instance.cls->has_field(name) ? instance.owner : part_of(instance.owner, text(name));
  return scope.value(*variable.type(), assigned ? "" : scope.prefix + text(name), owner);
}

}  // namespace

Ref<const Attributes> attributes_of(Frame& frame, const Instance& instance) {
  return instance.attributes ? instance.attributes
                             : blueprint_of(frame.program, instance).attributes;
}

Instance with_attribute(Frame& frame, const Instance& instance, Name name, Value value) {
  NameMap<Value> attributes = attributes_of(frame, instance)->all();
  attributes.set(name, std::move(value));
  return instance.with(std::move(attributes));
}

Value stored(Frame& frame, const Instance& instance, Name name) {
  if (!instance.building && !is_settled(frame.program, *instance.cls, name)) return {};
  const Value value = attributes_of(frame, instance)->all().get(name);
  if (instance.building || (instance.fresh && !frame.state->moved)) return value;
  if (!is_ours(instance.cls->fullname) && is_often_reset(value)) return {};
  return aged(frame.program, value, /*movable=*/instance.cls->is_module);
}

Value attribute(Frame& frame, const Value& self, Name name, const Node& node) {
  const Instance& instance = self.get<Instance>();
  const Symbol symbol = instance.cls->member(name);
  if (const Function* function = symbol.function) {
    if (function->is_property) return call_function(frame, {function, self}, {&node});
    return Bound{function, function->is_static ? Value::none() : self};
  }
  const Value value = stored(frame, instance, name);
  const Variable* variable = symbol.variable;
  if (!value.is_anything() || !variable) return value;
  return variable->written() ? declared_attribute(frame, self, *variable, node)
                             : instance_of(variable->cls());
}

Value as_items(Frame& frame, const Value& self, const Node& node) {
  const Instance& instance = self.get<Instance>();
  if (!instance.cls->is_named_tuple) return held_by(frame, instance);
  Items fields;
  for (const Name name : instance.cls->fields()) {
    fields.items.push_back(attribute(frame, self, name, node));
  }
  return fields;
}

Named as_self(const Value& instance) {
  Named arguments;
  arguments.set(Name::intern("self"), instance);
  return arguments;
}

}  // namespace tt::analysis
