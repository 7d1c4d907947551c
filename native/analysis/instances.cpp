// Sizes per instance: how an object's constructor constrains the calls of its methods.
#include "analysis/interpreter.h"

namespace tt::analysis {
namespace {

Name sizes_attribute() { return Name::intern("<sizes>"); }

bool has_checked(const Node& decorators) {
  return std::ranges::any_of(decorators.parts,
                             [](auto* decorator) { return decorator->name == "checked"; });
}

bool is_checked(const Class& cls) {
  const auto checks_constructor = [](const Node* method) {
    return method->form == Form::Decorated && method->name == "__init__" &&
           has_checked((*method)[0]);
  };
  return std::ranges::any_of(cls.bases, [&](const Class* base) {
    const Node* definition = is_ours(base->fullname) ? nullptr : base->definition();
    return definition && (has_checked((*definition)[0]) ||
                          std::ranges::any_of((*definition)[1].parts, checks_constructor));
  });
}

}  // namespace

Instance remember_sizes(const Instance& instance, const Named& arguments, const Bindings& sizes) {
  NameMap<Value> attributes = instance.attributes ? instance.attributes->all() : NameMap<Value>();
  Bindings kept = sizes;
  for (const auto& [name, value] : arguments) {
    if (value.is_size()) kept.set(name, {value.size()});
  }
  if (const Value earlier = attributes.get(sizes_attribute()); earlier.is<Bindings>()) {
    for (const auto& [name, dims] : earlier.get<Bindings>()) kept.set(name, dims);
  }
  attributes.set(sizes_attribute(), std::move(kept));
  return instance.with(std::move(attributes));
}

// A checked class binds them all. In any other, a parameter's variable may be a mere namesake.
Bindings sizes_for(Frame& frame, const Value& receiver, const Signature& signature) {
  const Instance* instance = receiver.as<Instance>();
  if (!instance || instance->building) return {};
  Names given, wanted;
  for (const Formal& formal : signature.formals) {
    given.append(formal.type->variables.begin(), formal.type->variables.end());
  }
  if (!given.empty() && is_checked(*instance->cls)) wanted = given;
  for (const Name name : signature.result->variables) {
    if (!given.contains(name)) wanted.push_back(name);
  }
  if (wanted.empty()) return {};
  const Value kept = attributes_of(frame, *instance)->all().get(sizes_attribute());
  if (!kept.is<Bindings>()) return {};
  const std::optional<NameSet>& changing = instance->cls->changing_attributes();
  const auto changes = [&](Name field) { return changing->contains(field); };
  // Fields are read afresh at each call.
  if (!changing || std::ranges::any_of(instance->cls->fields(), changes)) return {};
  Bindings bound;
  for (const auto& [name, dims] : kept.get<Bindings>()) {
    if (wanted.contains(name) && !frame.program.set_from_outside().contains(name)) {
      bound.set(name, dims);
    }
  }
  return bound;
}

bool leaves_sizes_open(const Function& function, const Value& receiver) {
  const Instance* instance = receiver.as<Instance>();
  if (!instance || !instance->attributes || instance->building) return false;
  if (is_ours(function.fullname) || !function.declared()) return false;
  int axes = 0, open = 0;
  const auto count = [&](const Type& type) {
    for (const Hint* hint : type.hints) {
      if (hint->array.library) continue;
      for (const Axis& axis : hint->listed_axes()) {
        ++axes;
        open += axis.size.variable() || axis.size.kind == Formula::Kind::Nothing;
      }
    }
  };
  for (const Formal& formal : function.declared()->formals) count(*formal.type);
  count(*function.declared()->result);
  return axes > 0 && open == axes;
}

Value try_out(Frame& frame, const Function& function, const Named& arguments, const Call& call) {
  const std::size_t before = frame.findings ? frame.findings->mistakes.size() : 0;
  const Value result = follow(frame, function, arguments, *call.node, /*reports=*/true).result;
  if (!frame.findings || frame.findings->mistakes.size() == before) return result;
  Findings own;
  Frame alone({.program = frame.program, .findings = &own, .callers = frame.callers},
              *function.home);
  alone.function = &function;
  alone.callers.push_back(&function);
  check_body(alone);
  std::vector<Mistake>& mistakes = frame.findings->mistakes;
  mistakes[before].message.insert(0,
                                  join("in ", function.owner_name(), ".", function.name, "(): "));
  mistakes.resize(before + own.mistakes.empty());
  return {};
}

}  // namespace tt::analysis
