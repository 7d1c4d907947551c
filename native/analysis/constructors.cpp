// Makes instances, by following their constructors.
#include "analysis/interpreter.h"

namespace tt::analysis {
namespace {

Value default_of(Program& program, const Class& cls, Name field) {
  for (const Class* base : cls.bases) {
    if (!base->own_member(field).exists) continue;
    const Node& body = base->definition() ? (*base->definition())[1] : Node::absent();
    for (const Node* statement : body.parts) {
      const auto is_it = [&](const Node* target) {
        return target->form == Form::Variable && target->name == field;
      };
      if (statement->form != Form::Assignment ||
          std::ranges::none_of((*statement)[0].parts, is_it)) {
        continue;
      }
      Frame frame({program}, *base->home);
      const Value value = evaluate(frame, (*statement)[1]);
      return value.is<Instance>() || value.is<Table>() ? Value() : value;
    }
    break;
  }
  return {};
}

// What a constructor that is made from the fields does, once it has set them.
Value after_fields(Frame& frame, const Value& instance, const Node& node) {
  const Function* hook =
      instance.get<Instance>().cls->member(Name::intern("__post_init__")).function;
  return hook ? run_method(frame, *hook, instance, {.node = &node, .more_keywords = true})
              : instance;
}

Value construct_from_fields(Frame& frame, const Instance& instance, const Signature& signature,
                            const Call& call) {
  const Class& cls = *instance.cls;
  const Named given = bound_arguments(signature.formals, call.on(instance));
  const std::optional<Scope> scope = check_arguments(frame, signature, given, *call.node, cls.name);
  if (!scope) return {};
  Named fields;
  NameMap<Value> attributes;
  for (const Name name : cls.fields()) {
    const Value value =
        given.contains(name) ? given.get(name) : default_of(frame.program, cls, name);
    fields.set(name, value);
    if (!value.is_anything()) attributes.set(name, value);
  }
  return after_fields(frame, remember_sizes(instance.with(attributes), fields, *scope->sizes),
                      *call.node);
}

Value construct_from_symbols(Frame& frame, const Instance& instance) {
  const Class& cls = *instance.cls;
  const Function* constructor = cls.member(Name::intern("__init__")).function;
  Scope scope(frame);
  scope.origin = Origin::Parameter, scope.owner = instance.owner,
  scope.prefix = prefix_of(instance);
  if (!constructor || constructor->is_generated()) {
    Named fields;
    for (const Name name : cls.fields()) {
      const Variable* field = cls.member(name).variable;
      if (!field || !field->type()) continue;
      fields.set(name, scope.value(*field->type(), scope.prefix + text(name), instance.owner));
    }
    return after_fields(frame, remember_sizes(instance, fields, *scope.sizes), Node::absent());
  }
  if (is_container(*constructor)) return {};
  Named given = parameter_values(*constructor, scope, instance);
  if (given.empty()) return {};
  given.set(given.begin()->first, remember_sizes(instance, given, *scope.sizes));
  return follow(frame, *constructor, given, Node::absent()).receiver;
}

bool is_new_module(const Value& value) {
  Watchdog::check();
  if (const Items* items = value.as<Items>()) return is_new_module(element_of(items->items));
  return value.is<Instance>() && value.get<Instance>().fresh &&
         value.get<Instance>().cls->is_module;
}

// As `assert a == b` does. Without such a fact, two parameters would be taken to differ.
bool may_equate_sizes(const Node& statement) {
  const auto raises = [](const Node& part) { return part.form == Form::Raise; };
  const auto is_about_no_size = [](const Node* side) {
    return (side->form == Form::Binary && side->name == "%") || side->literal.is<std::string>();
  };
  const auto equates = [&](const Node& part) {
    return part.form == Form::Comparison && std::ranges::none_of(part[1].parts, is_about_no_size) &&
           std::ranges::any_of(part[0].parts,
                               [](auto* sign) { return among(sign->name, {"==", "!="}); });
  };
  return (statement.form == Form::Assert || statement.form == Form::If) &&
         any_within(statement[0], equates) &&
         (statement.form == Form::Assert || any_within(statement, raises));
}

// Not if it may tell the caller how its sizes relate, or change one of its modules.
bool can_wait(const Function& constructor, const Instance& instance, const Call& call) {
  return !call.target && constructor.name == "__init__" && !is_ours(constructor.fullname) &&
         instance.cls->is_module && std::ranges::none_of(call.all(), is_new_module) &&
         !any_within(*constructor.definition(), may_equate_sizes);
}

}  // namespace

Value construct(Frame& frame, const Class& cls, const Call& call) {
  const Function* constructor =
      cls.member(Name::intern(cls.is_named_tuple ? "__new__" : "__init__")).function;
  if (!constructor || !constructor->declared()) return Instance{&cls};
  const Instance empty{
      .cls = &cls, .attributes = make<Attributes>(), .fresh = true, .building = true};
  const Value built = constructor->is_generated()
                          ? construct_from_fields(frame, empty, *constructor->declared(), call)
                          : run_method(frame, *constructor, empty, call);
  Instance finished = built.is<Instance>() ? built.get<Instance>() : Instance{&cls};
  finished.building = false;
  return finished;
}

Blueprint blueprint_of(Program& program, const Instance& instance) {
  const auto [entry, is_new] = program.blueprints.try_emplace({instance.cls, instance.owner});
  if (!is_new) return entry->second;
  Frame frame({program}, *program.module);
  Instance empty = instance.with(NameMap<Value>());
  empty.fresh = empty.building = true;
  const Value built = construct_from_symbols(frame, empty);
  if (const Instance* made = built.as<Instance>();
      made && made->attributes && !made->attributes->all().empty()) {
    entry->second = {made->attributes, frame.state->known, frame.evidence->trusted};
  }
  return entry->second;
}

// Otherwise each level of a model would run the constructors of all the levels below it again.
std::optional<Value> deferred(Frame& caller, const Function& constructor, const Named& arguments,
                              const Call& call) {
  const Instance* instance = arguments.empty() ? nullptr : arguments.begin()->second.as<Instance>();
  if (!instance || !can_wait(constructor, *instance, call)) return std::nullopt;
  Setting setting = caller;
  setting.findings = nullptr;
  const auto construct_now = [setting, &constructor, arguments, node = call.node,
                              known = caller.state->known,
                              guarded = caller.state->conditions.guarded] {
    Program& program = setting.program;
    Frame frame(setting, *program.module);
    frame.state->known = known, frame.state->conditions.guarded = guarded;
    // Its own allowance, or the result would depend on which function reads it first.
    const int calls_left = std::exchange(program.calls_left, kMostFollowedCalls);
    const Value built = follow(frame, constructor, arguments, *node).receiver;
    program.calls_left = calls_left;
    const Instance* made = built.as<Instance>();
    if (!made || !made->attributes) return NameMap<Value>();
    return made->attributes->all().mapped([&](const Value& value) {
      return frame.state->moved ? aged(program, value, /*movable=*/true) : value;
    });
  };
  Table recipe{arguments.mapped(generalised)};
  recipe.entries.erase(arguments.begin()->first);
  if (caller.default_device) recipe.rest = Choice{Role::Device, *caller.default_device};
  return instance->with(make<Attributes>(construct_now, std::vector<Value>{recipe}, false));
}

}  // namespace tt::analysis
