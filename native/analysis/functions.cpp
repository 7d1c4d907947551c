// Runs a function's body: to check it against its signature, or to see what a call gives.
#include "analysis/interpreter.h"
#include "analysis/matching.h"

namespace tt::analysis {
namespace {

constexpr int kDeepestCall = 12;

// An override may keep its base's more general names.
bool is_override(const Function& function) {
  return function.cls && std::ranges::any_of(function.cls->bases, [&](const Class* base) {
           return base != function.cls && !is_ours(base->fullname) &&
                  !base->fullname.starts_with("torch.") && base->own_member(function.name).exists;
         });
}

// A result variable that nothing binds, where the body always gives another variable.
void report_misnamed_results(Frame& frame, const Function& function) {
  for (const auto& [name, size] : frame.unbound_results) {
    const Atom* atom = sole_atom(size);
    if (!atom || atom->origin != Origin::Declared || atom->owner != frame.owner) continue;
    if (name == atom->name || is_override(function)) continue;
    frame.report(*function.definition(),
                 join(function.name, "(): no argument binds '", name,
                      "' in the result, and the body gives '", atom->name, "'"),
                 Code::Shape);
  }
}

}  // namespace

Named parameter_values(const Function& function, Scope& scope, const Value& receiver) {
  const Formals names = function.parameters();
  Named given;
  for (const Formal& formal : names) {
    given.set(formal.name, given.empty() && !receiver.is_none() ? receiver : Value());
  }
  const Signature* signature = function.declared();
  if (!signature || names.empty() || signature->formals.size() != names.size()) return given;
  scope.read_from(&given, *function.definition());
  // An array's hint may mention any other parameter.
  for (const bool arrays : {false, true}) {
    for (std::size_t i = !receiver.is_none(); i < names.size(); ++i) {
      const Name name = names[i].name;
      const Type& type = *signature->formals[i].type;
      if (type.hints.empty() == arrays) continue;
      if (names[i].passing == Passing::Star) {
        given.set(name, any_items(scope.value(type)));
      } else if (names[i].passing != Passing::DoubleStar) {
        given.set(name, scope.value(type, scope.prefix + text(name), scope.owner));
      } else if (!signature->unpacks_keywords) {
        given.set(name, Table{{}, scope.value(type)});
      }
    }
  }
  scope.read_from(nullptr, Node::absent());
  return given;
}

void check_body(Frame& frame) {
  const Function& function = *frame.function;
  Value receiver = Value::none();
  frame.owner = new_owner();
  if (function.cls && !function.is_static && !function.is_class && function.name != "__new__") {
    Instance self{function.cls, "", function.cls->owner};
    frame.building = is_constructor(function.name);
    if (frame.building) {
      self.attributes = make<Attributes>(), self.fresh = self.building = true;
      // A constructor's symbols are those by which the other methods know the instance.
      frame.owner = self.owner;
    } else {
      const Blueprint blueprint = blueprint_of(frame.program, self);
      frame.state->known = blueprint.known, frame.evidence->trusted = blueprint.trusted;
    }
    receiver = self;
  }
  Scope scope(frame, *frame.state->sizes);
  scope.origin = Origin::Declared, scope.owner = frame.owner;
  if (const Signature* signature = function.declared()) {
    for (const auto& [name, dims] : sizes_for(frame, receiver, *signature)) {
      scope.sizes->set(name, dims);
    }
  }
  frame.arguments = parameter_values(function, scope, receiver);
  frame.state->sizes = scope.sizes;
  for (const auto& [name, value] : frame.arguments) {
    frame.bind(name, value);
    if (value.is<Array>()) frame.evidence->note_shape(value);
  }
  if (!function.definition()) return;
  run_block(frame, (*function.definition())[1]);
  report_misnamed_results(frame, function);
}

void check_result(Frame& frame, const Value& value, const Node& node, bool yielded) {
  const Function* function = frame.function;
  if (frame.is_followed() || !function || !function->declared()) return;
  const Type* expected = function->declared()->result;
  if (function->is_generator) {
    expected = yielded ? expected->part_of(Type::Kind::Iterable) : nullptr;
  } else if (function->is_coroutine) {
    expected = expected->part_of(Type::Kind::Awaitable);
  }
  if (!expected || expected->hints.empty()) return;
  Scope scope = local_scope(frame, node);
  Matcher matcher(frame, scope, /*promised=*/true);
  matcher.expect(value, *expected, yielded ? "the yielded value" : "the result");
  const bool fits = matcher.check(node, spelling(function->name));
  for (const Name name : expected->variables) {
    const Shape* dims =
        fits && !frame.state->sizes->contains(name) ? scope.sizes->find(name) : nullptr;
    const Size size = dims && dims->size() == 1 ? (*dims)[0].size : Size::unknown();
    frame.unbound_results.set(
        name, frame.unbound_results.get(name, size) == size ? size : Size::unknown());
  }
}

Outcome follow(Frame& caller, const Function& function, const Named& arguments, const Node& node,
               bool reports) {
  const Node* definition = function.definition();
  const bool too_deep =
      caller.callers.size() >= kDeepestCall || std::ranges::count(caller.callers, &function) > 1;
  if (!definition || too_deep || caller.program.calls_left <= 0) return {};
  --caller.program.calls_left;

  Frame frame(static_cast<const Setting&>(caller), *function.home);
  const State& before = *caller.state;
  frame.function = &function;
  frame.callers.push_back(&function);
  frame.state->known = before.known, frame.state->moved = before.moved;
  frame.state->conditions.guarded = before.conditions.guarded;
  // Mistakes in the user's own code are reported where it is checked.
  if (!(reports || is_ours(function.fullname)) || (caller.site && before.conditions.count)) {
    frame.findings = nullptr;
  }
  if (!frame.site) frame.site = &node;
  const Instance* first = arguments.empty() ? nullptr : arguments.begin()->second.as<Instance>();
  frame.building |= first && first->building;

  Named given;
  for (const Node* parameter : (*definition)[0].parts) {
    const Value* value = arguments.find(parameter->name);
    given.set(parameter->name, value ? *value : evaluate(frame, (*parameter)[0]));
  }
  for (const auto& [name, value] : given) frame.state->variables.set(name, value);
  frame.arguments = std::move(given);
  const std::size_t reported = frame.findings ? frame.findings->mistakes.size() : 0;
  for (const Path& end : run_block(frame, (*definition)[1])) {
    frame.results.push_back(Value::none());
    frame.exits.push_back(end);
  }
  for (std::size_t i = reported; frame.findings && i < frame.findings->mistakes.size(); ++i) {
    frame.findings->mistakes[i].conditions = before.conditions.count;
  }
  if (frame.exits.empty()) return {};
  const Path end = merged(frame.exits);
  caller.state->known = end->known, caller.state->moved = end->moved;
  return {joined(frame.results), end->variables.get((*definition)[0][0].name)};
}

const NameMap<Value>& globals_of(Program& program, const Module& module) {
  const auto [entry, is_new] = program.globals.try_emplace(&module);
  NameMap<Value>& variables = entry->second;
  if (is_new && module.body()) {
    Frame frame({program}, module);
    run_block(frame, *module.body());
    variables = lasting(frame);
  }
  return variables;
}

NameMap<Value> lasting(const Frame& frame) {
  return frame.history.mapped([&](const Value& value) {
    return is_often_reset(value) || is_mutable(value) ? Value() : aged(frame.program, value);
  });
}

}  // namespace tt::analysis
