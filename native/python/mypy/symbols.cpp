// Reads modules, classes, functions and variables.
#include "analysis/watchdog.h"
#include "python/infer.h"
#include "python/mypy/program.h"

namespace tt::python {
namespace {

using analysis::Handle;

template <Spelled name>
Object declarations() {
  return imported<"typedtensor.mypy.declarations", name>();
}

std::string_view parent_of(std::string_view fullname) {
  const std::size_t dot = fullname.rfind('.');
  return fullname.substr(0, dot == std::string_view::npos ? 0 : dot);
}

// The stub of `nn.functional.relu` is in the module "functions_nn_functional".
analysis::Rule rule_behind(std::string_view fullname) {
  constexpr std::string_view kStubs = "typedtensor._native.functions";
  if (!fullname.starts_with(kStubs) || fullname.size() == kStubs.size()) return {};
  std::string name(fullname.substr(kStubs.size() + 1));
  std::replace(name.begin(), name.begin() + parent_of(name).size(), '_', '.');
  return find_rule(name);
}

bool is_framework(const analysis::Class& cls) {
  if (!cls.fullname.starts_with("typedtensor.nn.") && !cls.fullname.starts_with("torch.nn.")) return false;
  return spelling(cls.name) == "Module" || analysis::is_container_name(cls.name) ||
         cls.module.ends_with("module") || cls.module.ends_with("container") ||
         cls.module.ends_with("containers");
}

}  // namespace

analysis::Symbol MypyProgram::read_symbol(const Object& node) {
  if (const Symbol* known = symbols_.find(node)) return *known;
  Symbol symbol{.exists = true};
  if (is_node<"TypeInfo">(node)) {
    symbol.cls = &read_class(node);
  } else if (is_node<"TypeAlias">(node)) {
    const Object target = proper_type(get<"target">(node));
    symbol.cls = is_type<"Instance">(target) ? class_of(target) : nullptr;
  } else if (is_node<"MypyFile">(node)) {
    symbol.module = &read_module(node);
  } else if (is_node<"Var">(node)) {
    symbol.variable = &read_variable(node);
  } else {
    symbol.function = read_function(node);
  }
  return symbols_.add(node, symbol);
}

analysis::Symbol MypyProgram::symbol_in(const Object& table, Name name) {
  const Object found = entry(table, to_string(spelling(name)));
  return is_none(found) ? Symbol() : read_symbol(get<"node">(found));
}

const analysis::Module& MypyProgram::read_module(const Object& file) {
  if (const Module* known = modules_.find(file)) return *known;
  Module read{file.get()};
  read.symbol = [this, names = get<"names">(file)](Name name) { return symbol_in(names, name); };
  read.body = [this, file] { return syntax_.read(call(get<"statements_of">(program_), file)); };
  return modules_.add(file, std::move(read));
}

const analysis::Module* MypyProgram::module_named(std::string_view name) {
  const Object file = entry(files_, to_string(name));
  return is_none(file) ? nullptr : &read_module(file);
}

const analysis::Class& MypyProgram::read_class(const Object& info) {
  if (const Class* known = classes_.find(info)) return *known;
  analysis::Watchdog::check();
  Class read{string_of(get<"fullname">(info)), string_of(get<"module_name">(info)), name_of(get<"name">(info))};
  const Module* home = module_named(read.module);
  read.home = home ? home : module;
  read.is_named_tuple = is_true(get<"is_named_tuple">(info));
  read.is_enum = is_true(get<"is_enum">(info));
  read.is_generic = is_true(get<"type_vars">(info));
  read.is_tensor = read.fullname == "typedtensor._native.tensor.Tensor";
  read.is_module = read.is_framework = is_framework(read);
  for (const Object& base : items(get<"mro">(info))) {
    if (base.get() == info.get()) continue;
    read.bases.push_back(&read_class(base));
    read.is_tensor |= read.bases.back()->is_tensor;
    read.is_module |= read.bases.back()->is_framework;
  }
  if (read.module == analysis::kPropertiesModule) {
    const Object meaning = call(imported<"typedtensor.mypy.notation", "meaning_of">(), get<"name">(info));
    if (!is_none(meaning)) {
      read.stands_for = {analysis::kRoles.at(integer(item(meaning, 0))), read_bits(item(meaning, 1))};
      read.at_run_time = import(read.module.c_str(), text(read.name).c_str()).get();
    }
  }
  const Handle handle = info.get();
  read.own_member = [this, handle](Name name) { return symbol_in(get<"names">(object_of(handle)), name); };
  read.definition = [this, handle] { return syntax_.read(call(get<"class_body_of">(program_), object_of(handle))); };
  read.has_ordinary_methods = [handle] { return is_true(call(declarations<"has_ordinary_methods">(), object_of(handle))); };
  read.fields = [handle] {
    std::vector<Name> names;
    for (const Object& field : items(call(declarations<"fields_of">(), object_of(handle)))) {
      names.push_back(name_of(field));
    }
    return names;
  };
  Class& cls = classes_.add(info, std::move(read));
  cls.bases.insert(cls.bases.begin(), &cls);
  return cls;
}

const analysis::Function* MypyProgram::read_function(const Object& node) {
  if (const Function* known = functions_.find(node)) return known;
  const Object definition = is_node<"FuncDef">(node) ? node : call(declarations<"function_in">(), node);
  if (is_none(definition)) return nullptr;
  Function read{definition.get(), string_of(get<"fullname">(definition)), name_of(get<"name">(definition))};
  const Object info = get<"info">(definition);
  read.cls = is_node<"TypeInfo">(info) ? &read_class(info) : nullptr;
  const Module* home = read.cls ? read.cls->home : module_named(parent_of(read.fullname));
  read.home = home ? home : module;
  read.rule = rule_behind(read.fullname);
  read.is_decorated = is_node<"Decorator">(node);
  read.is_property = is_true(get<"is_property">(definition));
  read.is_static = is_true(get<"is_static">(definition));
  read.is_class = is_true(get<"is_class">(definition));
  read.is_generator = is_true(get<"is_generator">(definition));
  read.is_coroutine = is_true(get<"is_coroutine">(definition));
  Function& function = functions_.add(node, std::move(read));
  defer_details(function, node.get());
  return &function;
}

void MypyProgram::defer_details(Function& function, Handle node) {
  function.declared = [this, &function] { return read_signature(get<"type">(object_of(function.handle))); };
  function.signature = [&function, node]() -> const Signature* {
    const Signature* declared = function.declared();
    if (!declared || function.is_property || node == function.handle) return declared;
    if (!function.is_decorated) return nullptr;  // it is overloaded
    const Object kept = call(declarations<"keeps_signature">(), object_of(node));
    return (is_none(kept) ? declared->has_shape_strings() : is_true(kept)) ? declared : nullptr;
  };
  function.overloads = [this, node] {
    std::vector<const Function*> all;
    const Object whole = object_of(node);
    if (!is_node<"OverloadedFuncDef">(whole) || is_true(get<"is_property">(whole))) return all;
    for (const Object& each : items(get<"items">(whole))) {
      if (const Function* overload = read_function(each)) all.push_back(overload);
    }
    return all;
  };
  function.definition = [this, &function] {
    return syntax_.read(call(get<"body_of">(program_), object_of(function.handle), object_of(function.home->handle)));
  };
  function.is_mapped = [this, &function, node] {
    return is_true(call(get<"is_mapped">(program_), object_of(node), object_of(function.home->handle)));
  };
  function.is_generated = [&function] { return is_true(call(declarations<"is_generated">(), object_of(function.handle))); };
  function.is_unannotated = [&function] { return is_true(call(get<"is_dynamic">(object_of(function.handle)))); };
}

const analysis::Variable& MypyProgram::read_variable(const Object& var) {
  analysis::Variable read{name_of(get<"name">(var)), module_named(parent_of(string_of(get<"fullname">(var)))),
                          literal_of(get<"final_value">(var)).size()};
  read.is_annotated = is_true(get<"explicit_self_type">(var)) || !is_true(get<"is_inferred">(var));
  const Handle handle = var.get();
  read.type = [this, handle] { return read_type(get<"type">(object_of(handle))); };
  read.cls = [this, handle] { return class_of(get<"type">(object_of(handle))); };
  return variables_.add(var, std::move(read));
}

}  // namespace tt::python
