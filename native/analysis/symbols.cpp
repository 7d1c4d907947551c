#include "analysis/symbols.h"

namespace tt::analysis {
namespace {

void gather_variables(const Formula& size, Names& variables) {
  if (size.variable() && !variables.contains(size.name)) variables.push_back(size.name);
  for (const Formula& operand : size.operands) gather_variables(operand, variables);
}

}  // namespace

std::optional<NameSet> find_changing_attributes(const Class& cls) {
  NameSet changing;
  for (const Class* base : cls.bases) {
    if (among(base->module, {"builtins", "typing", "abc"})) continue;
    if (base->is_framework) {
      changing.insert(Name::intern("training"));
    } else if (const Node* definition = base->definition()) {
      for (const Node* method : definitions_in((*definition)[1])) {
        if (method->form == Form::Class || is_constructor(method->name)) continue;
        changing.merge(changed_attributes(*method));
      }
    } else if (base->has_ordinary_methods()) {
      return std::nullopt;
    }
  }
  return changing;
}

void Type::gather_hints() {
  if (hint) hints.push_back(hint);
  for (const Type* part : parts) {
    if (kind != Kind::Record) hints.append(part->hints.begin(), part->hints.end());
  }
  for (const Hint* each : hints) {
    for (const Axis& axis : each->listed_axes()) gather_variables(axis.size, variables);
  }
}

const Symbol& Symbols::operator()(Name name) const {
  const auto found = known_.find(name);
  return found != known_.end() ? found->second : known_.emplace(name, read_(name)).first->second;
}

Symbol Class::member(Name wanted) const {
  for (const Class* base : bases) {
    if (const Symbol& found = base->own_member(wanted); found.exists) return found;
  }
  return {};
}

bool Function::has_hinted_overloads() const {
  const auto is_hinted = [](const Function* each) {
    return each->declared() && each->declared()->has_shape_strings();
  };
  return std::ranges::any_of(overloads(), is_hinted) &&
         std::ranges::all_of(overloads(), [](const Function* each) { return each->signature(); });
}

Formals Function::parameters() const {
  Formals formals;
  const Node& listed = definition() ? (*definition())[0] : Node::absent();
  for (const Node* parameter : listed.parts) {
    formals.push_back({parameter->name, parameter->passing});
  }
  return formals;
}

}  // namespace tt::analysis
