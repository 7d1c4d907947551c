// The check of one module: what it asks of mypy and of the rules, and what it has worked out.
#pragma once

#include "analysis/facts.h"
#include "analysis/symbols.h"

namespace tt::analysis {

inline constexpr int kMostFollowedCalls = 2000;  // from one function

// What a constructor leaves behind when its arguments are symbols.
struct Blueprint {
  Ref<const Attributes> attributes = make<Attributes>();
  Equations known, trusted;
};

class Program {
 public:
  // The class of the type that mypy gave an expression; null if that is no instance.
  virtual const Class* inferred_class(const Node& expression) = 0;
  virtual bool never_returns(const Node& expression) = 0;
  // Whether its type is a device's, or one by which a device is named.
  virtual bool names_a_device(const Node& expression) = 0;
  // Of an assignment, a `cast` or an `assert_type`; null if it has none.
  virtual const Type* annotation(const Node& node) = 0;
  virtual bool is_global(const Node& variable) = 0;
  // What a name means that the interpreter has seen no assignment of.
  virtual Symbol referent(const Node& variable, const Module& home) = 0;
  // That of a definition in the module being checked.
  virtual const Function* function(const Node& definition) = 0;
  // A hint that is written as an expression; null for anything else.
  virtual const Hint* hint_in(const Node& expression, const Module& home) = 0;
  // Throws an `Error` that says why the string is malformed.
  virtual const Hint& shape_hint(const std::string& shape) = 0;

  // By "add" or "Tensor.add_".
  virtual Rule rule(std::string_view name) = 0;
  // The result of each signature that may be meant: a tensor, `Items` of them, or anything. It
  // throws the `Error` that the run time would, if that is proved.
  virtual Values infer(Rule rule, const Values& arguments, const Named& keywords) = 0;

  virtual std::string property_text(Role role, Bits bits) = 0;
  // `stated`: it is a hint, so no property goes without saying.
  virtual std::string array_text(const Array& array, const std::string& shape, bool stated) = 0;

  const Module* module = nullptr;
  Lazy<const Class*> tensor_class;
  Lazy<NameSet> set_from_outside;
  DTypeGroups groups;
  bool rigid_sizes = false, checks_unannotated = false, keeps_assigned = false;

  int calls_left = kMostFollowedCalls;
  std::unordered_map<const Module*, NameMap<Value>> globals;
  std::map<std::pair<const Class*, Owner>, Blueprint> blueprints;

 protected:
  ~Program() = default;
};

}  // namespace tt::analysis
