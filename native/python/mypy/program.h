// Answers the interpreter's questions from mypy's objects. What needs mypy's own functions is left
// to `Program` in typedtensor/mypy/program.py.
#pragma once

#include "analysis/program.h"
#include "python/mypy/syntax.h"

namespace tt::python {

class MypyProgram final : public analysis::Program {
 public:
  using Class = analysis::Class;
  using Function = analysis::Function;
  using Hint = analysis::Hint;
  using Module = analysis::Module;
  using Node = analysis::Node;
  using Signature = analysis::Signature;
  using Symbol = analysis::Symbol;
  using Type = analysis::Type;

  explicit MypyProgram(const Object& program);
  // Those whose definitions were looked at.
  Object consulted_modules() const;

  // program.cpp
  const Class* inferred_class(const Node& expression) override;
  bool never_returns(const Node& expression) override;
  bool names_a_device(const Node& expression) override;
  const Type* annotation(const Node& node) override;
  bool is_global(const Node& variable) override;
  Symbol referent(const Node& variable, const Module& home) override;
  const Function* function(const Node& definition) override;
  const Hint* hint_in(const Node& expression, const Module& home) override;
  const Hint& shape_hint(const std::string& shape) override;
  std::string property_text(analysis::Role role, analysis::Bits bits) override;
  std::string array_text(const analysis::Array& array, const std::string& shape, bool stated) override;

  // rules.cpp
  analysis::Rule rule(std::string_view name) override;
  analysis::Values infer(analysis::Rule rule, const analysis::Values& arguments,
                         const analysis::Named& keywords) override;

 private:
  // symbols.cpp
  Symbol read_symbol(const Object& node);
  Symbol symbol_in(const Object& table, Name name);
  const Module& read_module(const Object& file);
  const Module* module_named(std::string_view name);
  const Class& read_class(const Object& info);
  const Function* read_function(const Object& node);
  void defer_details(Function& function, analysis::Handle node);
  const analysis::Variable& read_variable(const Object& var);

  // types.cpp. Each gives null for None.
  const Hint* read_hint(const Object& hint);
  const Class* class_of(const Object& type);
  const Type* read_type(const Object& type);
  const Signature* read_signature(const Object& type);
  const Type* read_part(const Object& type);  // which may not be None
  void read_structure(Type& read, const Object& type);
  void read_union(Type& read, const Object& type);

  Object program_, files_, inferred_;
  SyntaxReader syntax_;
  ByIdentity<Module> modules_;
  ByIdentity<Class> classes_;
  ByIdentity<Function> functions_;
  ByIdentity<analysis::Variable> variables_;
  ByIdentity<Symbol> symbols_;
  ByIdentity<Hint> hints_;
  ByIdentity<Type> types_;
  ByIdentity<Signature> signatures_;
};

// Looks through aliases.
Object proper_type(const Object& type);
// Of a `Bits`: a pair.
analysis::Bits read_bits(const Object& pair);

}  // namespace tt::python
