#include "analysis/syntax.h"

namespace tt::analysis {
namespace {

// What a statement assigns to, through any tuples.
template <class Visit>
void for_each_target(const Node& statement, const Visit& visit) {
  if (statement.form != Form::Assignment && statement.form != Form::Augmented) return;
  walk(statement[0], [&](const Node& node) {
    const bool listed =
        node.form == Form::Group || node.form == Form::Tuple || node.form == Form::List;
    if (!listed) visit(node);
    return listed;
  });
}

// The `a` of `thing.a.b[i]`, unless the change is only to a tensor's data or gradient.
Name attribute_behind(const Node& target) {
  for (const Node* at = &target; at->form == Form::Index || at->form == Form::Member;
       at = &(*at)[0]) {
    if (at->form == Form::Index) continue;
    if ((*at)[0].form == Form::Variable) return at->name;
    if (among(at->name, {"data", "grad", "requires_grad"})) break;
  }
  return {};
}

}  // namespace

const Node& Node::absent() {
  static const Node nothing;
  return nothing;
}

bool is_constructor(Name function) { return among(function, {"__init__", "__post_init__"}); }

bool is_mutator(Name method) {
  return among(method, {"append", "extend", "insert", "pop", "remove", "clear", "sort", "reverse",
                        "update", "setdefault"});
}

bool is_registrar(Name method) {
  return among(method, {"register_buffer", "register_parameter", "register_module", "add_module"});
}

NameSet mentioned_names(const Node& root) {
  NameSet names;
  walk(root, [&](const Node& node) {
    if (node.form == Form::Variable) names.insert(node.name);
    return true;
  });
  return names;
}

NameSet rebound_outer_names(const Node& root) {
  NameSet names;
  walk(root, [&](const Node& node) {
    if (node.form == Form::Outer) {
      for (const Node* word : node.parts) names.insert(word->name);
    }
    return node.may_hold_statements();
  });
  return names;
}

NameSet changed_attributes(const Node& method) {
  NameSet names;
  const auto note = [&](const Node& target) {
    if (const Name name = attribute_behind(target)) names.insert(name);
  };
  walk(method, [&](const Node& node) {
    for_each_target(node, note);
    if (node.form != Form::Call || node[0].form != Form::Member) return true;
    if (is_mutator(node[0].name)) note(node[0][0]);
    if (is_registrar(node[0].name) && node[1]) {
      const std::string* key = node[1].literal.as<std::string>();
      names.insert(Name::intern(key ? *key : ""));
    }
    return true;
  });
  return names;
}

NameSet attributes_set_from_outside(const Node& root) {
  NameSet names;
  walk(root, [&](const Node& node) {
    for_each_target(node, [&](const Node& target) {
      if (target.form == Form::Member && target[0].name != "self") names.insert(target.name);
    });
    return node.may_hold_statements();
  });
  return names;
}

std::vector<const Node*> definitions_in(const Node& block) {
  std::vector<const Node*> found;
  walk(block, [&](const Node& node) {
    if (node.is_definition()) found.push_back(&node);
    return node.may_hold_statements() && !node.is_definition();
  });
  return found;
}

const Node& tested_for_none(const Node& condition) {
  const Node &signs = condition[0], &operands = condition[1];
  const bool tests = condition.form == Form::Comparison && signs.size() == 1 &&
                     among(signs[0].name, {"is", "is not"}) && operands[0].is_reference() &&
                     operands[1].literal.is_none();
  return tests ? operands[0] : Node::absent();
}

}  // namespace tt::analysis
