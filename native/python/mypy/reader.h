// Reads mypy's symbols and types as the interpreter comes to them, each once. What needs mypy's own
// functions is left to typedtensor/mypy.
#pragma once

#include "python/mypy/syntax.h"

namespace tt::python {

class MypyReader {
 public:
  using Class = analysis::Class;
  using Function = analysis::Function;
  using Hint = analysis::Hint;
  using Module = analysis::Module;
  using Signature = analysis::Signature;
  using Symbol = analysis::Symbol;
  using Type = analysis::Type;

  // `code` is a `Code` of typedtensor/mypy/program.py. What it calls a library's is left to
  // `library`, if there is one, which outlives this reader and serves the next module too.
  MypyReader(const Object& code, MypyReader* library);
  MypyReader(const MypyReader&) = delete;

  // symbols.cpp
  Symbol symbol(const Object& node);
  const Module& module(const Object& file);
  const Class& cls(const Object& info);
  const Function* function(const Object& node);
  // The names of those that this reader has looked into itself.
  Object consulted_modules() const;
  analysis::Lazy<const Module*> builtins;

  // types.cpp. Each gives null for None.
  const Hint* hint(const Object& hint);
  const Class* class_of(const Object& type);
  const Type* type(const Object& type);
  const Type& required_type(const Object& type);

 private:
  template <class T>
  const T* known(ByIdentity<T> MypyReader::* table, const Object& object) const {
    const T* found = library_ ? (library_->*table).find(object) : nullptr;
    return found ? found : (this->*table).find(object);
  }
  bool is_in_library(const Module* home) const;

  Symbol symbol_in(const Object& table, Name name);
  const Module* module_named(std::string_view name);
  const Module& home_named(std::string_view name);
  void defer_details(Function& read, analysis::Handle node);
  const analysis::Variable& variable(const Object& var);

  const Signature* signature(const Object& type);
  void read_structure(Type& read, const Object& type);
  void read_union(Type& read, const Object& type);

  Object code_, files_;
  MypyReader* library_;
  SyntaxReader syntax_;
  ByIdentity<Module> modules_;
  ByIdentity<Class> classes_;
  ByIdentity<Function> functions_;
  ByIdentity<analysis::Variable> variables_;
  ByIdentity<Hint> hints_;
  ByIdentity<Type> types_;
  ByIdentity<Signature> signatures_;
};

// Looks through aliases.
Object proper_type(const Object& type);
// From a pair of ints.
analysis::Bits read_bits(const Object& pair);

}  // namespace tt::python
