// What the program's names refer to. The Python layer makes these as they are met.
#pragma once

#include "analysis/types.h"

namespace tt {
struct Entry;
}

namespace tt::analysis {

// Read when it is first asked for.
template <class T>
class Lazy {
 public:
  void operator=(std::function<T()> read) { read_ = std::move(read); }
  const T& operator()() const {
    if (!value_) value_.emplace(read_());
    return *value_;
  }

 private:
  std::function<T()> read_;
  mutable std::optional<T> value_;
};

inline constexpr std::string_view kPropertiesModule = "typedtensor._properties";

inline bool is_ours(std::string_view fullname) { return fullname.starts_with("typedtensor."); }

inline bool is_container_name(Name cls) {
  return among(cls, {"Sequential", "ModuleList", "ParameterList", "ModuleDict", "ParameterDict"});
}

// The type rule of a declared operation.
struct Rule {
  const Entry* entry = nullptr;
  const char* name = nullptr;  // as messages have it
  bool reflected = false;
  explicit operator bool() const { return entry != nullptr; }
};

struct Variable {
  Name name;
  const Module* home = nullptr;
  Size constant = Size::unknown();  // of a `Final` int
  bool is_annotated = false;
  Lazy<const Type*> type;  // null if it has none
  Lazy<const Class*> cls;  // of that type, whatever hint is around it

  // Its type, if that is in the source.
  const Type* written() const { return is_annotated ? type() : nullptr; }
};

struct Symbol {
  bool exists = false;
  const Class* cls = nullptr;
  const Module* module = nullptr;
  const Function* function = nullptr;
  const Variable* variable = nullptr;
};

// Each symbol is read when it is first asked for.
class Symbols {
 public:
  void operator=(std::function<Symbol(Name)> read) { read_ = std::move(read); }
  const Symbol& operator()(Name name) const;

 private:
  std::function<Symbol(Name)> read_;
  mutable std::unordered_map<Name, Symbol, NameHash> known_;
};

struct Module {
  Handle handle = nullptr;
  Symbols symbol;
  Lazy<const Node*> body;  // null where the code cannot be read
};

struct Class {
  std::string fullname, module;
  Name name;
  const Module* home = nullptr;
  std::vector<const Class*> bases;  // in the order of resolution, from itself on
  Owner owner = new_owner();
  std::optional<Choice> stands_for;  // as `float32` and `CPU` do
  Handle at_run_time = nullptr;      // the class itself, if it stands for something
  bool is_named_tuple = false, is_enum = false, is_generic = false, is_tensor = false;
  // `Module` or a container, or a base of theirs; ours or PyTorch's.
  bool is_framework = false;
  bool is_module = false;

  Symbols own_member;
  Lazy<const Node*> definition;  // null where the code cannot be read
  // Those of a named tuple, or those that a dataclass's constructor takes.
  Lazy<std::vector<Name>> fields;
  Lazy<bool> has_ordinary_methods;
  Lazy<std::optional<NameSet>> changing_attributes;

  Symbol member(Name name) const;
  bool has_field(Name name) const { return std::ranges::count(fields(), name) > 0; }
  bool derives_from(const Class& base) const { return std::ranges::count(bases, &base) > 0; }
};

// Those that methods other than the constructor change; nothing if the code cannot be read.
std::optional<NameSet> find_changing_attributes(const Class& cls);

// The definition that runs: an overloaded function's implementation, a property's getter.
struct Function {
  Handle handle = nullptr;
  std::string fullname;
  Name name;
  const Class* cls = nullptr;
  const Module* home = nullptr;
  Rule rule;
  bool is_decorated = false, is_property = false, is_static = false, is_class = false;
  bool is_generator = false, is_coroutine = false;

  Lazy<const Signature*> declared;   // null with no annotation
  Lazy<const Signature*> signature;  // null too if a decorator has made something else of it
  Lazy<std::vector<const Function*>> overloads;
  Lazy<const Node*> definition;  // which may come from a second parse; null if there is none
  // Under `vmap` and its kin, which add axes yet are typed as changing nothing.
  Lazy<bool> is_mapped;
  Lazy<bool> is_generated;
  Lazy<bool> is_unannotated;

  Name owner_name() const { return cls ? cls->name : name; }
  // Whether some have shape strings, and every signature can be read.
  bool has_hinted_overloads() const;
  // As its definition has them.
  Formals parameters() const;
};

}  // namespace tt::analysis
