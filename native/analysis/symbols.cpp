#include "analysis/symbols.h"

namespace tt::analysis {
namespace {

void gather_variables(const Formula& size, Names& variables) {
  if (size.variable() && !variables.contains(size.name)) variables.push_back(size.name);
  for (const Formula& operand : size.operands) gather_variables(operand, variables);
}

}  // namespace

void Type::gather_hints() {
  if (hint) hints.push_back(hint);
  for (const Type* part : parts) {
    if (kind != Kind::Record) hints.append(part->hints.begin(), part->hints.end());
  }
  for (const Hint* each : hints) {
    for (const Axis& axis : each->listed_axes()) gather_variables(axis.size, variables);
  }
}

const Symbol& Class::member(Name wanted) const {
  if (const auto known = members.find(wanted); known != members.end()) return known->second;
  Symbol found;
  for (const Class* base : bases) {
    if (!found.exists) found = base->own_member(wanted);
  }
  return members[wanted] = found;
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
  for (const Node* parameter : listed.parts) formals.push_back({parameter->name, parameter->passing});
  return formals;
}

}  // namespace tt::analysis
