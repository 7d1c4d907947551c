// Answers the interpreter's questions from a `Program` of typedtensor/mypy/program.py.
#pragma once

#include "analysis/program.h"
#include "python/mypy/reader.h"

namespace tt::python {

class MypyProgram final : public analysis::Program {
 public:
  using Class = analysis::Class;
  using Function = analysis::Function;
  using Hint = analysis::Hint;
  using Module = analysis::Module;
  using Node = analysis::Node;
  using Symbol = analysis::Symbol;
  using Type = analysis::Type;

  MypyProgram(const Object& program, MypyReader* library);
  Object consulted_modules() const { return reader_.consulted_modules(); }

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
  std::string array_text(const analysis::Array& array, const std::string& shape,
                         bool stated) override;

  // rules.cpp
  analysis::Rule rule(std::string_view name) override;
  analysis::Values infer(analysis::Rule rule, const analysis::Values& arguments,
                         const analysis::Named& keywords) override;

 private:
  MypyReader reader_;
  Object inferred_;
};

}  // namespace tt::python
