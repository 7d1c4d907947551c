#include "analysis/scope.h"

#include "analysis/interpreter.h"

namespace tt::analysis {

Value instance_of(const Class* cls) {
  if (!cls) return {};
  if (cls->is_tensor) return Array();
  if (cls->module == "builtins") {
    if (cls->name == "int") return Value::some(Number::Int);
    if (cls->name == "bool") return Value::some(Number::Bool);
    if (cls->name == "float") return Value::some(Number::Float);
    return cls->name == "complex" ? Value::some(Number::Complex) : Value();
  }
  if (among(cls->module, {"typing", "collections", "types", "enum"})) return {};
  for (const Role role : kRoles) {
    if (cls->module == kPropertiesModule && cls->name == kRoleNames[int(role)]) return Choice{role};
  }
  return Instance{cls};
}

Scope Scope::fork() const {
  Scope other = *this;
  other.sizes = std::make_shared<Bindings>(*sizes);
  return other;
}

Size Scope::size(const Formula& formula, bool invent) {
  switch (formula.kind) {
    case Formula::Kind::Number:
      return formula.number;
    case Formula::Kind::Argument:
      return argument(formula);
    case Formula::Kind::Operation: {
      const Size left = size(formula.operands[0], invent);
      return calculate(spelling(formula.name), left, size(formula.operands[1], invent));
    }
    default:
      if (!formula.variable() || !(invent || sizes->contains(formula.name))) return Size::unknown();
      const Shape& bound = dims(formula.name, false);
      return bound.size() == 1 && !bound[0].run ? bound[0].size : Size::unknown();
  }
}

Size Scope::argument(const Formula& formula) {
  if (!arguments_) return Size::unknown();
  const Silence silence(*frame_);
  Value found = arguments_->get(formula.name);
  for (const auto& [attribute, key] : formula.steps) {
    found = attribute ? member(*frame_, found, attribute, *node_) : item_of(found, key);
  }
  return formula.length ? length(*frame_, found) : found.size();
}

Shape Scope::shape(const std::vector<Axis>& axes) {
  Shape whole;
  for (const Axis& axis : axes) {
    const Name name = axis.size.variable();
    if (axis.per_leaf || (axis.run && !name)) {
      whole.emplace_back(Size::unknown(), axis.name).run = axis.run;
    } else if (axis.run) {
      Shape bound = dims(name, true);
      for (Dim& dim : bound) dim.may_be_1 = axis.may_be_1;
      if (axis.may_be_1 && count_runs(bound) < bound.size()) bound = Shape::unchecked();
      whole.append(bound.begin(), bound.end());
    } else {
      Dim dim(size(axis.size, true), axis.name);
      dim.may_be_1 = axis.may_be_1;
      const auto is_it = [&](const Axis& other) { return other.size.variable() == name; };
      if (name && !axis.name && std::ranges::count_if(axes, is_it) == 1) {
        if (const Shape& bound = dims(name, false); !bound.empty()) dim.name = bound[0].name;
      }
      whole.push_back(dim);
    }
  }
  return whole;
}

const Shape& Scope::dims(Name name, bool run) {
  if (!sizes->contains(name)) {
    Dim dim(origin == Origin::Opaque ? opaque() : variable(prefix + text(name), origin, owner));
    dim.run = run;
    sizes->set(name, {dim});
  }
  return *sizes->find(name);
}

Array Scope::array(const Hint& hint) {
  Array made = hint.array;
  for (const Role role : kRoles) {
    Bits& bits = made[role];
    if (!bits.variable || origin == Origin::Declared) continue;
    const Bits bound = properties.contains(bits.variable) ? properties[bits.variable] : Bits();
    bits = {bound.may_be(bits) ? bound.possible & bits.possible : bits.possible, bound.variable};
  }
  if (!made.library && !made.dtype.may_be(frame_->program.groups.inexact)) {
    made.gradient = kNoGradient;
  }
  if (hint.axes) made.shape = shape(*hint.axes);
  return made;
}

Value Scope::value(const Type& type, const std::string& path, Owner parent) {
  Watchdog::check();
  Values parts;
  switch (type.kind) {
    case Type::Kind::Hinted:
      return array(*type.hint);
    case Type::Kind::Union:
      for (const Type* option : type.parts) {
        parts.push_back(value(*option, type.parts.size() == 1 ? path : "", parent));
      }
      if (type.optional) parts.push_back(Value::none());
      return joined(parts);
    case Type::Kind::Tuple:
      for (const Type* item : type.parts) {
        parts.push_back(
            value(*item, path.empty() ? "" : join(path, "[", parts.size(), "]"), parent));
      }
      return sequence(std::move(parts));
    case Type::Kind::Literal:
      return type.literal;
    case Type::Kind::Callable:
      return Callback{type.signature, sizes};
    case Type::Kind::Record: {
      Scope fields(*frame_);
      fields.origin = Origin::Parameter, fields.owner = new_owner();
      Table table;
      for (std::size_t i = 0; i < type.keys.size(); ++i) {
        table.entries.set(type.keys[i], fields.value(*type.parts[i]));
      }
      return table;
    }
    case Type::Kind::Iterable:
      return any_items(generalised(value(*type.parts[0])), Size::unknown(), type.is_mutable);
    case Type::Kind::Mapping:
      return Table{{}, generalised(value(*type.parts[0]))};
    case Type::Kind::Awaitable:
      return Awaitable{value(*type.parts[0])};
    default:
      const Value found = instance_of(type.cls);
      if (path.empty() || type.kind == Type::Kind::Variable) return found;
      if (found.number() == Number::Int) return variable(path, Origin::Parameter, parent);
      return found.is<Instance>() ? Instance{type.cls, path, part_of(parent, path)} : found;
  }
}

}  // namespace tt::analysis
