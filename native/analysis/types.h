// The types that a program declares.
#pragma once

#include "analysis/syntax.h"

namespace tt::analysis {

// A size in a shape string, as typedtensor/_hints/grammar.py parses it.
struct Formula {
  enum class Kind { Nothing, Number, Variable, Argument, Operation };
  struct Step {
    Name attribute;  // or else an item
    Value key;
  };

  Kind kind = Kind::Nothing;
  Size number;
  Name name;  // of the variable, the argument or the operator
  std::vector<Step> steps;
  bool length = false;
  std::vector<Formula> operands;

  Name variable() const { return kind == Kind::Variable ? name : Name(); }
};

struct Axis {
  Formula size;
  Name name;
  bool run = false, may_be_1 = false, per_leaf = false;
  std::string text;
};

struct Hint {
  Array array;  // whose shape does not count
  std::optional<std::vector<Axis>> axes;

  std::span<const Axis> listed_axes() const {
    return axes ? std::span(*axes) : std::span<const Axis>();
  }
};

struct Type {
  enum class Kind {
    Other,
    Hinted,
    Instance,
    None,
    Literal,
    Union,      // `parts` leaves out None
    Tuple,      // of fixed length, and no named tuple
    Iterable,   // `parts` is the element
    Mapping,    // `parts` is the value
    Awaitable,  // `parts` is the result
    Record,     // a `TypedDict`
    Callable,
    Variable,  // `cls` is its bound
  };

  Kind kind = Kind::Other;
  const Hint* hint = nullptr;
  const Class* cls = nullptr;
  const Signature* signature = nullptr;
  std::vector<const Type*> parts;
  std::vector<Name> keys;  // of a record's parts
  Value literal;
  bool optional = false, is_mutable = false;

  // Every hint within it, and the variables of their shape strings.
  SmallVector<const Hint*, 2> hints;
  Names variables;

  // The one part, if it is of this kind.
  const Type* part_of(Kind wanted) const { return kind == wanted ? parts.at(0) : nullptr; }
  const Class* instance_class() const { return kind == Kind::Instance ? cls : nullptr; }
  bool has_shape_strings() const {
    return std::ranges::any_of(hints, [](const Hint* each) { return each->axes.has_value(); });
  }
  // Fills in `hints` and `variables`.
  void gather_hints();
};

struct Formal {
  Name name;
  Passing passing;
  const Type* type = nullptr;  // null in a body

  bool is_star() const { return passing == Passing::Star || passing == Passing::DoubleStar; }
};
using Formals = std::vector<Formal>;

struct Signature {
  Formals formals;
  const Type* result = nullptr;
  bool unpacks_keywords = false;
  bool returns_self = false;

  bool has_shape_strings() const {
    return result->has_shape_strings() || std::ranges::any_of(formals, [](auto& formal) {
             return formal.type->has_shape_strings();
           });
  }
};

}  // namespace tt::analysis
