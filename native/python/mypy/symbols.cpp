// Reads modules, classes, functions and variables.
#include "analysis/watchdog.h"
#include "python/infer.h"
#include "python/mypy/reader.h"

namespace tt::python {
namespace {

using analysis::Handle;

constexpr std::string_view kTensor = "typedtensor._native.tensor.Tensor";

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
  if (parent_of(fullname) == kTensor) return find_rule(fullname.substr(kTensor.rfind('.') + 1));
  if (!fullname.starts_with(kStubs) || fullname.size() == kStubs.size()) return {};
  std::string name(fullname.substr(kStubs.size() + 1));
  std::replace(name.begin(), name.begin() + parent_of(name).size(), '_', '.');
  return find_rule(name);
}

bool is_framework(const analysis::Class& cls) {
  if (!cls.fullname.starts_with("typedtensor.nn.") && !cls.fullname.starts_with("torch.nn.")) {
    return false;
  }
  return spelling(cls.name) == "Module" || analysis::is_container_name(cls.name) ||
         cls.module.ends_with("module") || cls.module.ends_with("container") ||
         cls.module.ends_with("containers");
}

}  // namespace

MypyReader::MypyReader(const Object& code, MypyReader* library)
    : code_(code), files_(get<"modules">(code)), library_(library) {
  builtins = [this] { return &module(entry(files_, to_string("builtins"))); };
}

Object MypyReader::consulted_modules() const {
  const Object names = Object::own(PySet_New(nullptr));
  for (const auto& [file, read] : modules_) {
    check(PySet_Add(names.get(), get<"fullname">(file).get()));
  }
  return names;
}

analysis::Symbol MypyReader::symbol(const Object& node) {
  Symbol found{.exists = true};
  if (is_node<"TypeInfo">(node)) {
    found.cls = &cls(node);
  } else if (is_node<"TypeAlias">(node)) {
    const Object target = proper_type(get<"target">(node));
    found.cls = is_type<"Instance">(target) ? class_of(target) : nullptr;
  } else if (is_node<"MypyFile">(node)) {
    found.module = &module(node);
  } else if (is_node<"Var">(node)) {
    found.variable = &variable(node);
  } else {
    found.function = function(node);
  }
  return found;
}

analysis::Symbol MypyReader::symbol_in(const Object& table, Name name) {
  const Object found = entry(table, to_string(spelling(name)));
  return is_none(found) ? Symbol() : symbol(get<"node">(found));
}

bool MypyReader::is_in_library(const Module* home) const {
  return library_ && home && library_->modules_.find(object_of(home->handle));
}

const analysis::Module& MypyReader::module(const Object& file) {
  if (const Module* seen = known(&MypyReader::modules_, file)) return *seen;
  if (library_ && is_true(call(imported<"typedtensor.mypy.sources", "is_library">(), file))) {
    return library_->module(file);
  }
  Module read{file.get()};
  read.symbol = [this, names = get<"names">(file)](Name name) { return symbol_in(names, name); };
  read.body = [this, file] { return syntax_.read(call(get<"statements_of">(code_), file)); };
  return modules_.add(file, std::move(read));
}

const analysis::Module* MypyReader::module_named(std::string_view name) {
  const Object file = entry(files_, to_string(name));
  return is_none(file) ? nullptr : &module(file);
}

// What is defined inside a function has no module in its name, and only its own module sees it.
const analysis::Module& MypyReader::home_named(std::string_view name) {
  if (const Module* home = module_named(name)) return *home;
  const Object own = get<"own">(code_);
  return is_none(own) ? *builtins() : module(own);
}

const analysis::Class& MypyReader::cls(const Object& info) {
  if (const Class* seen = known(&MypyReader::classes_, info)) return *seen;
  analysis::Watchdog::check();
  Class read{string_of(get<"fullname">(info)), string_of(get<"module_name">(info)),
             name_of(get<"name">(info))};
  read.home = &home_named(read.module);
  if (is_in_library(read.home)) return library_->cls(info);
  read.is_named_tuple = is_true(get<"is_named_tuple">(info));
  read.is_enum = is_true(get<"is_enum">(info));
  read.is_generic = is_true(get<"type_vars">(info));
  read.is_tensor = read.fullname == kTensor;
  read.is_module = read.is_framework = is_framework(read);
  for (const Object& base : items(get<"mro">(info))) {
    if (base.get() == info.get()) continue;
    read.bases.push_back(&cls(base));
    read.is_tensor |= read.bases.back()->is_tensor;
    read.is_module |= read.bases.back()->is_framework;
  }
  if (read.module == analysis::kPropertiesModule) {
    const Object meaning =
        call(imported<"typedtensor.mypy.notation", "meaning_of">(), get<"name">(info));
    if (!is_none(meaning)) {
      read.stands_for = {analysis::kRoles.at(integer(item(meaning, 0))),
                         read_bits(item(meaning, 1))};
      read.at_run_time = import(read.module.c_str(), text(read.name).c_str()).get();
    }
  }
  const Handle handle = info.get();
  read.own_member = [this, handle](Name name) {
    return symbol_in(get<"names">(object_of(handle)), name);
  };
  read.definition = [this, handle] {
    return syntax_.read(call(get<"class_body_of">(code_), object_of(handle)));
  };
  read.has_ordinary_methods = [handle] {
    return is_true(call(declarations<"has_ordinary_methods">(), object_of(handle)));
  };
  read.fields = [handle] {
    std::vector<Name> names;
    for (const Object& field : items(call(declarations<"fields_of">(), object_of(handle)))) {
      names.push_back(name_of(field));
    }
    return names;
  };
  Class& kept = classes_.add(info, std::move(read));
  kept.bases.insert(kept.bases.begin(), &kept);
  kept.changing_attributes = [&kept] { return analysis::find_changing_attributes(kept); };
  return kept;
}

const analysis::Function* MypyReader::function(const Object& node) {
  if (const Function* seen = known(&MypyReader::functions_, node)) return seen;
  const Object definition =
      is_node<"FuncDef">(node) ? node : call(declarations<"function_in">(), node);
  if (is_none(definition)) return nullptr;
  Function read{definition.get(), string_of(get<"fullname">(definition)),
                name_of(get<"name">(definition))};
  const Object info = get<"info">(definition);
  read.cls = is_node<"TypeInfo">(info) ? &cls(info) : nullptr;
  read.home = read.cls ? read.cls->home : &home_named(parent_of(read.fullname));
  if (is_in_library(read.home)) return library_->function(node);
  read.rule = rule_behind(read.fullname);
  read.is_decorated = is_node<"Decorator">(node);
  read.is_property = is_true(get<"is_property">(definition));
  read.is_static = is_true(get<"is_static">(definition));
  read.is_class = is_true(get<"is_class">(definition));
  read.is_generator = is_true(get<"is_generator">(definition));
  read.is_coroutine = is_true(get<"is_coroutine">(definition));
  Function& kept = functions_.add(node, std::move(read));
  defer_details(kept, node.get());
  return &kept;
}

void MypyReader::defer_details(Function& read, Handle node) {
  read.declared = [this, &read] { return signature(get<"type">(object_of(read.handle))); };
  read.signature = [&read, node]() -> const Signature* {
    const Signature* declared = read.declared();
    if (!declared || read.is_property || node == read.handle) return declared;
    if (!read.is_decorated) return nullptr;  // it is overloaded
    const Object kept = call(declarations<"keeps_signature">(), object_of(node));
    return (is_none(kept) ? declared->has_shape_strings() : is_true(kept)) ? declared : nullptr;
  };
  read.overloads = [this, node] {
    std::vector<const Function*> all;
    const Object whole = object_of(node);
    if (!is_node<"OverloadedFuncDef">(whole) || is_true(get<"is_property">(whole))) return all;
    for (const Object& each : items(get<"items">(whole))) {
      if (const Function* overload = function(each)) all.push_back(overload);
    }
    return all;
  };
  read.definition = [this, &read] {
    return syntax_.read(
        call(get<"body_of">(code_), object_of(read.handle), object_of(read.home->handle)));
  };
  read.is_mapped = [this, &read, node] {
    return is_true(call(get<"is_mapped">(code_), object_of(node), object_of(read.home->handle)));
  };
  read.is_generated = [&read] {
    return is_true(call(declarations<"is_generated">(), object_of(read.handle)));
  };
  read.is_unannotated = [&read] {
    return is_true(call(get<"is_dynamic">(object_of(read.handle))));
  };
}

const analysis::Variable& MypyReader::variable(const Object& var) {
  if (const auto* seen = known(&MypyReader::variables_, var)) return *seen;
  analysis::Variable read{name_of(get<"name">(var)),
                          module_named(parent_of(string_of(get<"fullname">(var)))),
                          literal_of(get<"final_value">(var)).size()};
  if (is_in_library(read.home)) return library_->variable(var);
  read.is_annotated = is_true(get<"explicit_self_type">(var)) || !is_true(get<"is_inferred">(var));
  const Handle handle = var.get();
  read.type = [this, handle] { return type(get<"type">(object_of(handle))); };
  read.cls = [this, handle] { return class_of(get<"type">(object_of(handle))); };
  return variables_.add(var, std::move(read));
}

}  // namespace tt::python
