// What the interpreter has to say about a function.
#pragma once

#include "analysis/syntax.h"

namespace tt::analysis {

// In the order of `CODES` in typedtensor/mypy/findings.py. The first four are the roles.
enum class Code { Gradient, Layout, Device, DType, Shape, Hint, Argument };

struct Mistake {
  const Node* node;
  std::string message;
  Code code;
  std::string note;
  int conditions = 0;  // how many undecided conditions lie on the way to it
};

// All that each expression has been, in the order in which they were met.
class Observed {
 public:
  void note(const Node& node, const Value& value);
  auto begin() const { return values_.begin(); }
  auto end() const { return values_.end(); }

 private:
  std::vector<std::pair<const Node*, Value>> values_;
  std::unordered_map<const Node*, int> positions_;
};

struct Findings {
  std::vector<Mistake> mistakes;
  Observed revealed, assigned;
  std::vector<Handle> stale;           // that read a variable which has been reassigned
  std::vector<Handle> overloads;       // that their hints may part
  std::vector<Handle> instance_tests;  // `isinstance` with a hint
};

}  // namespace tt::analysis
