#include "python/mypy/program.h"

#include "python/values.h"

namespace tt::python {
namespace {

Object written(analysis::Bits bits) { return to_python(Ints{bits.possible, bits.variable}); }

analysis::Bits group(const char* name) {
  const Object groups = imported<"typedtensor.mypy.notation", "GROUP_BITS">();
  return {uint32(integer(entry(groups, to_string(name))))};
}

}  // namespace

MypyProgram::MypyProgram(const Object& program, MypyReader* library)
    : reader_(get<"code">(program), library), inferred_(get<"types">(program)) {
  module = &reader_.module(get<"module">(program));
  require(module->body(), ErrorKind::Value, "the module has no code");
  tensor_class = [this, program] { return &reader_.cls(get<"tensor_class">(program)); };
  set_from_outside = [this] { return analysis::attributes_set_from_outside(*module->body()); };
  groups = {group("Bool"), group("Integer"), group("Float"), group("Complex"), group("Inexact")};
  rigid_sizes = is_true(get<"rigid_sizes">(program));
  checks_unannotated = is_true(get<"check_untyped_defs">(get<"options">(program)));
  keeps_assigned = is_true(get<"keeps_assigned">(program));
}

const analysis::Class* MypyProgram::inferred_class(const Node& expression) {
  return reader_.class_of(entry(inferred_, object_of(expression.handle)));
}

bool MypyProgram::never_returns(const Node& expression) {
  return is_type<"UninhabitedType">(proper_type(entry(inferred_, object_of(expression.handle))));
}

bool MypyProgram::names_a_device(const Node& expression) {
  const Object type = entry(inferred_, object_of(expression.handle));
  return is_true(call(imported<"typedtensor.mypy.declarations", "names_a_device">(), type));
}

const analysis::Type* MypyProgram::annotation(const Node& node) {
  const Object tree = object_of(node.handle);
  if (node.form != analysis::Form::Assignment) {
    return &reader_.required_type(get<"type">(get<"analyzed">(tree)));
  }
  return is_none(get<"unanalyzed_type">(tree)) ? nullptr : reader_.type(get<"type">(tree));
}

bool MypyProgram::is_global(const Node& variable) {
  return get<"kind">(object_of(variable.handle)).get() == imported<"mypy.nodes", "GDEF">().get();
}

analysis::Symbol MypyProgram::referent(const Node& variable, const Module& home) {
  const Object expression = object_of(variable.handle), node = get<"node">(expression);
  if (is_none(node)) {  // in code that was parsed again, and that mypy has not analysed
    const Symbol found = home.symbol(variable.name);
    return found.exists ? found : reader_.builtins()->symbol(variable.name);
  }
  const bool is_local = get<"kind">(expression).get() == imported<"mypy.nodes", "LDEF">().get();
  return is_local && is_node<"Var">(node) ? Symbol() : reader_.symbol(node);
}

const analysis::Function* MypyProgram::function(const Node& definition) {
  return reader_.function(object_of(definition.handle));
}

const analysis::Hint* MypyProgram::hint_in(const Node& expression, const Module& home) {
  return reader_.hint(call(imported<"typedtensor.mypy.hints", "hint_in">(),
                           object_of(expression.handle), object_of(home.handle)));
}

const analysis::Hint& MypyProgram::shape_hint(const std::string& shape) {
  const Object hint = call(imported<"typedtensor.mypy.hints", "shape_hint">(), to_string(shape));
  if (PyUnicode_Check(hint.get())) fail(ErrorKind::Value, string_of(hint));
  return *reader_.hint(hint);
}

std::string MypyProgram::property_text(analysis::Role role, analysis::Bits bits) {
  return string_of(call(imported<"typedtensor.mypy.notation", "property_text">(),
                        to_string(analysis::kRoleNames[int(role)]), written(bits)));
}

std::string MypyProgram::array_text(const analysis::Array& array, const std::string& shape,
                                    bool stated) {
  const Object properties =
      tuple_of(analysis::kRoles, [&](analysis::Role role) { return written(array[role]); });
  return string_of(call(imported<"typedtensor.mypy.notation", "array_text">(), properties,
                        to_string(array.library ? spelling(array.library) : ""), to_string(shape),
                        to_python(Scalar(stated))));
}

}  // namespace tt::python
