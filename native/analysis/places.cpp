// Assignment, and annotations inside a body.
#include "analysis/interpreter.h"
#include "analysis/matching.h"

namespace tt::analysis {
namespace {

// An int that has a name is one int, whatever it is.
Value pinned(const Value& value) { return value == Size::unknown() ? opaque() : value; }

// Lets a hint give its own name to each size about which nothing was known.
void forget_vague_sizes(const Frame& frame, Scope& scope) {
  for (const auto& [name, dims] : Bindings(*scope.sizes)) {
    if (!frame.state->sizes->contains(name) && std::ranges::any_of(dims, is_vague, &Dim::size)) {
      scope.sizes->erase(name);
    }
  }
}

void keep_variables(Frame& frame, const Scope& scope) {
  if (frame.owner != Owner::Nobody) frame.state->sizes = scope.sizes;
}

// mypy itself cannot count the sizes of a shape or the pieces of a tensor.
void require_count(Frame& frame, const Items& items, const Node& target) {
  const Size count = length_of(items);
  if (count.is_unknown() || frame.compare(count, target.size()) != false) return;
  const Value element = element_of(items.items);
  if (!element.tensor() && element.number() != Number::Int) return;
  frame.report(target,
               join("cannot unpack ", size_text(count), element.tensor() ? " tensors" : " sizes",
                    " into ", target.size(), " names"),
               Code::Shape);
}

void unpack(Frame& frame, const Node& target, const Value& value) {
  const int count = target.size();
  const int star = std::ranges::find(target.parts, Form::Star, &Node::form) - target.parts.begin();
  const Items items = items_of(frame, value, target);
  if (star == count) require_count(frame, items, target);
  const Values parts = unpacked(items, count, star);
  for (int i = 0; i < count; ++i) assign(frame, i == star ? target[i][0] : target[i], parts[i]);
}

Value assign_attribute(Frame& frame, const Node& target, Value value) {
  const Value holder = evaluate(frame, target[0]);
  if (holder.is<Array>()) assign_array_attribute(frame, holder, target.name, value, target[0]);
  const Instance* instance = holder.as<Instance>();
  if (!instance) return value;
  const Variable* variable = instance->cls->member(target.name).variable;
  if (const Type* written = variable ? variable->written() : nullptr) {
    const Named self = as_self(holder);
    Scope scope(frame);
    scope.read_from(&self, target);
    Matcher matcher(frame, scope);
    matcher.expect(value, *written, join("'", target.name, "'"));
    matcher.check(target);
    if (value.is<Array>() || (value.is_anything() && !written->hints.empty())) {
      value = refined(value, scope.value(*written));
    }
  }
  value = pinned(value);
  const Value changed = with_attribute(frame, *instance, target.name, value);
  rebind_aliases(frame, holder, changed);
  update(frame, &target[0], changed);
  return value;
}

void assign_item(Frame& frame, const Node& target, const Value& value) {
  const Value holder = evaluate(frame, target[0]);
  const Call given{
      .node = &target, .args = {evaluate(frame, target[1]), value}, .target = &target[0]};
  if (holder.tensor() || holder.is<Items>() || holder.is<Table>() || holder.is<Instance>()) {
    call(frame, member(frame, holder, Name::intern("__setitem__"), target), given);
  }
}

}  // namespace

void assign(Frame& frame, const Node& target, Value value, const Type* annotation) {
  Watchdog::check();
  if (target.form == Form::Tuple || target.form == Form::List) return unpack(frame, target, value);
  if (target.form == Form::Variable) {
    if (const Type* type = annotation ? annotation : frame.declared.get(target.name)) {
      value = annotated(frame, value, *type, join("'", target.name, "'"), target);
    }
    frame.bind(target.name, pinned(value));
  }
  if (target.form == Form::Member) value = assign_attribute(frame, target, value);
  if (target.form == Form::Index) assign_item(frame, target, value);
  if (frame.program.keeps_assigned && frame.own_findings()) {
    frame.findings->assigned.note(target, value);
  }
}

void update(Frame& frame, const Node* target, const Value& value) {
  if (!target) return;
  Watchdog::check();
  if (target->form == Form::Super && !frame.arguments.empty()) {
    return frame.bind(frame.arguments.begin()->first, value);
  }
  if (target->form == Form::Variable) return frame.bind(target->name, value);
  if (target->form != Form::Member && target->form != Form::Index) return;
  const Node& outer = (*target)[0];
  const Value holder = peek(frame, outer);
  if (const Instance* instance = holder.as<Instance>()) {
    update(frame, &outer,
           target->form == Form::Member ? with_attribute(frame, *instance, target->name, value)
                                        : instance->with(NameMap<Value>()));
  } else if (holder.is<Items>() || holder.is<Table>()) {
    update(frame, &outer, {});
  }
}

Scope local_scope(Frame& frame, const Node& node) {
  Scope scope(frame, *frame.state->sizes);
  scope.read_from(&frame.arguments, node);
  scope.origin = Origin::Declared;
  scope.owner = frame.owner == Owner::Nobody ? new_owner() : frame.owner;
  return scope;
}

Value annotated(Frame& frame, const Value& value, const Type& annotation, const std::string& label,
                const Node& node) {
  if (annotation.hints.empty()) return value;
  Scope scope = local_scope(frame, node);
  Matcher matcher(frame, scope);
  matcher.expect(value, annotation, label);
  const Value fitting = matcher.check(node) ? value : Value();
  if (annotation.kind == Type::Kind::Iterable || annotation.kind == Type::Kind::Mapping) {
    return fitting.is<Items>() ? fitting : Scope(frame, *scope.sizes).value(annotation);
  }
  forget_vague_sizes(frame, scope);
  const Value promise = scope.value(annotation);
  keep_variables(frame, scope);
  return refined(fitting, promise);
}

Value narrowed(Frame& frame, const Value& value, const Hint& hint, const Node& node,
               std::string_view tester) {
  Scope scope = local_scope(frame, node);
  Matcher matcher(frame, scope);
  matcher.expect(value, hint, "the tensor");
  const Value fitting = matcher.check(node, tester) ? value : Value();
  forget_vague_sizes(frame, scope);
  const Value promise = scope.array(hint);
  keep_variables(frame, scope);
  return refined(fitting, promise);
}

}  // namespace tt::analysis
