// The interpreter's state: of a function, and of a path through it.
#pragma once

#include "analysis/findings.h"
#include "analysis/joining.h"
#include "analysis/program.h"

namespace tt::analysis {

// The undecided conditions on the way to a point.
struct Conditions {
  int count = 0;
  bool guarded = false;  // one of them may relate sizes in a way that was not understood
};

struct State;
using Path = Ref<State>;
using Paths = SmallVector<Path, 2>;

struct State final : Counted {
  NameMap<Value> variables;
  std::shared_ptr<const Bindings> sizes = no_bindings();
  Equations known;
  Conditions conditions;
  bool moved = false;  // modules made here may since have been moved, cast or frozen
  std::optional<Conditions> before_split;  // where this path parted from its siblings

  Path copy() const;
  // A size that is `a` on this path and `b` on the other.
  Size common_size(const State& other, Size a, Size b) const;
  static std::shared_ptr<const Bindings> no_bindings();
};

// There must be at least one.
Path merged(const Paths& paths);
inline Paths as_one(const Paths& paths) { return paths.empty() ? Paths() : Paths{merged(paths)}; }
inline Paths operator+(Paths some, const Paths& more) {
  some.append(more.begin(), more.end());
  return some;
}

// What a frame hands on to the functions that it follows.
struct Setting {
  Program& program;
  std::shared_ptr<Evidence> evidence = std::make_shared<Evidence>();
  Findings* findings = nullptr;  // null where mistakes are somebody else's to report
  const Node* site = nullptr;    // in followed code, the user's call that led there
  SmallVector<const Function*, 4> callers;
  bool building = false;
  Maybe records_gradients = true;
  std::optional<Bits> default_device;  // inside `with tt.device(...)`
};

struct Loop {
  Paths breaks, continues;
};

// One run of a function or a module: the one being checked, or one that a call has led into.
struct Frame : Setting {
  Frame(Setting setting, const Module& module) : Setting(std::move(setting)), module(module) {}

  bool is_followed() const { return !callers.empty(); }
  bool is_in_library() const { return is_followed() && is_ours(callers.back()->fullname); }
  // Null too in followed code, whose nodes are not the checked module's.
  Findings* own_findings() const { return is_followed() ? nullptr : findings; }

  void bind(Name name, Value value);
  void capture(const NameSet& names, const NameSet& assigned);
  Maybe compare(Size a, Size b, bool promised = false);
  void learn(Size a, Size b);
  void report(const Node& node, std::string message, Code code, std::string note = "");

  const Module& module;
  Path state = make<State>();
  const Function* function = nullptr;
  bool has_types = false;  // whether mypy's inferred types hold for it
  NameMap<Value> enclosing;
  Named arguments;
  Owner owner = Owner::Nobody;  // of the function's size variables, where they have a scope

  Values results;
  Paths exits;
  std::vector<Loop> loops;
  int jumps = 0;
  bool asserting = false;
  NameList<Size> unbound_results;  // the one size that a result's variable always has
  NameMap<const Type*> declared;   // `y: Float[...]` with no value
  NameMap<Value> history;          // all that each variable has been
  NameSet reassigned;
  std::vector<const Node*> nested;
  NameSet captured;  // read by a nested function
  NameSet shared;    // assigned by a nested function
};

// Nothing is reported while it lives.
class Silence {
 public:
  explicit Silence(Frame& frame)
      : frame_(frame), findings_(std::exchange(frame.findings, nullptr)) {}
  Silence(const Silence&) = delete;
  ~Silence() { frame_.findings = findings_; }

 private:
  Frame& frame_;
  Findings* findings_;
};

struct Call {
  const Node* node;
  Values args;
  Named keywords;
  bool more_keywords = false;    // a `**mapping` whose keys are not known
  const Node* target = nullptr;  // where the receiver is kept, if the call changes it

  Call changing(const Node* other) const { return {node, args, keywords, more_keywords, other}; }
  // With the receiver first, unless that is None.
  Call on(const Value& receiver) const;
  Value argument(int position, std::string_view name = "", Value otherwise = Value::none()) const;
  // The positional ones, then the named.
  Values all() const;
};

}  // namespace tt::analysis
