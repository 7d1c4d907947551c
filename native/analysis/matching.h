// Checks values against declared types, binding the variables of their shape strings.
#pragma once

#include "analysis/scope.h"

namespace tt::analysis {

class Matcher {
 public:
  // `promised`: the hints are the function's own, and must hold for every caller.
  Matcher(Frame& frame, Scope& scope, bool promised = false)
      : frame_(frame), scope_(scope), promised_(promised) {}

  // The label is "argument 'x'" or "the result".
  void expect(const Value& value, const Type& expected, const std::string& label);
  void expect(const Value& value, const Hint& hint, const std::string& label);
  // Whether all fit. The first that does not is reported, as a fault of `callee` if there is one.
  bool check(const Node& node, std::string_view callee = "");

 private:
  struct Demand {
    std::string label;
    Value value;
    const Hint* hint;
    const Array& array() const { return value.get<Array>(); }
  };
  using Demands = SmallVector<Demand, 2>;
  // An axis of a hint, with the dims that it is known to cover.
  struct Meeting {
    const Demand* demand;
    const Axis* axis;
    int index;
    std::span<const Dim> dims;
  };
  using Meetings = SmallVector<Meeting, 8>;
  struct Mismatch {
    std::string message;
    Code code;
  };

  [[noreturn]] void refuse(const Demand& demand, const std::string& reason, Code = Code::Shape);
  void solve();
  void match_any(const Demands& choice);
  void match_property(const Demand& demand, Role role);
  void require_rank(const Demand& demand, int run);
  Meetings aligned(const Demand& demand);
  void match_axis(const Meeting& meeting);
  void match_bound(const Meeting& meeting, const Shape& dims);
  bool agree(const Dim& found, const Dim& wanted, const Axis& axis);

  Frame& frame_;
  Scope& scope_;
  bool promised_;
  Demands demands_;
  std::vector<Demands> choices_;
  NameMap<std::pair<const Demand*, int>> sources_;  // where each variable was bound
};

// A value that has passed a check against a declared type.
Value refined(const Value& value, const Value& promise);

}  // namespace tt::analysis
