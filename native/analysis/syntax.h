// The program's code, as python/mypy/syntax.cpp reads it out of mypy's trees.
#pragma once

#include <span>

#include "analysis/values.h"

namespace tt::analysis {

// One of mypy's objects, which only the Python layer looks into.
using Handle = void*;

// Each comment lists the parts, of which a plural is a `Group` and "..." marks any number. The
// order matters: expressions, simple statements, compound ones from `If` on, then definitions.
enum class Form : uint8 {
  Absent,
  Other,
  Group,  // a block, or any other list. `flag`: mypy finds it unreachable
  Word,   // an operator or an identifier, in `name`

  Literal,
  Variable,
  Member,  // holder
  Super,
  Call,               // callee, argument...
  Argument,           // value. A parameter, or an argument that is not simply positional
  Index,              // holder, key, the type that mypy takes it for
  Slice,              // start, stop, step
  Binary,             // left, right
  Unary,              // operand
  Comparison,         // operators, operands
  Conditional,        // condition, if so, if not
  Tuple,              // item...
  List,               // item...
  Set,                // item...
  Dict,               // (key, value)...
  Star,               // value
  Generator,          // targets, sequences, conditions of each loop, result
  DictComprehension,  // the same, with key and value as the results
  ListComprehension,  // generator
  Lambda,             // parameters, body
  Walrus,             // target, value
  Yield,              // value
  YieldFrom,          // value
  Await,              // value
  Cast,               // value
  AssertType,         // value
  Reveal,             // value

  Assignment,  // targets, value. `flag`: it defines an alias
  Augmented,   // target, value
  Expression,  // value
  Return,      // value
  Raise,       // error, cause
  Assert,      // condition, message
  If,          // condition, body, else
  While,       // condition, body, else
  For,         // sequence, body, else, target
  Break,
  Continue,
  With,    // managers, targets, body
  Try,     // body, variables, handlers, else, finally, classes
  Match,   // subject, patterns, guards, bodies
  Delete,  // target
  Outer,   // word..., of `global` or `nonlocal`

  Function,    // parameters, body
  Decorated,   // decorators, function
  Overloaded,  // items, implementation. `flag`: it is a property
  Class,       // decorators, body, bases
};

// In the order of mypy's `ArgKind`.
enum class Passing : uint8 { Required, Optional, Star, Named, DoubleStar, OptionalNamed };

struct Node {
  Form form = Form::Absent;
  Passing passing = Passing::Required;
  bool flag = false;
  Name name;
  Handle handle = nullptr;
  Value literal;
  SmallVector<const Node*, 3> parts;

  explicit operator bool() const { return form != Form::Absent; }
  int size() const { return parts.size(); }
  // Absent, if there is no such part.
  const Node& operator[](int i) const { return i >= 0 && i < size() ? *parts[i] : absent(); }
  std::span<const Node* const> from(int first) const {
    return {parts.begin() + std::min(first, size()), parts.end()};
  }
  bool is_reference() const { return form == Form::Variable || form == Form::Member; }
  bool may_hold_statements() const { return form == Form::Group || form >= Form::If; }
  bool is_definition() const { return form >= Form::Function; }

  static const Node& absent();
};

// Visits a node and all below it, in order, but not below one for which `visit` gives false.
template <class Visit>
void walk(const Node& root, const Visit& visit) {
  SmallVector<const Node*, 64> pending{&root};
  while (!pending.empty()) {
    const Node& node = *pending.back();
    pending.pop_back();
    if (!visit(node)) continue;
    for (int i = node.size(); i-- > 0;) pending.push_back(node.parts[i]);
  }
}

template <class Test>
bool any_within(const Node& root, const Test& test) {
  bool found = false;
  walk(root, [&](const Node& node) { return !(found = found || test(node)); });
  return found;
}

bool is_constructor(Name function);
// The methods that change a list or a dict.
bool is_mutator(Name method);
// The methods that set the attribute which their first argument names.
bool is_registrar(Name method);

NameSet mentioned_names(const Node& root);
// Those that functions within it declare `global` or `nonlocal`.
NameSet rebound_outer_names(const Node& root);
// The attributes of `self` that a method assigns, or whose container it changes.
NameSet changed_attributes(const Node& method);
// The names in `thing.name = ...`, where the thing is not `self`.
NameSet attributes_set_from_outside(const Node& root);
// The functions and classes of a block, at any depth within its one scope.
std::vector<const Node*> definitions_in(const Node& block);
// What `x is None` or `x is not None` tests.
const Node& tested_for_none(const Node& condition);

}  // namespace tt::analysis
