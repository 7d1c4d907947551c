// Reads types, signatures and hints.
#include "analysis/watchdog.h"
#include "python/mypy/program.h"

namespace tt::python {
namespace {

using analysis::among;
using analysis::Formula;
using TypeKind = analysis::Type::Kind;

template <Spelled cls>
bool is_parsed(const Object& object) {
  return has_class(object, imported<"typedtensor._hints.grammar", cls>());
}

Formula read_formula(const Object& size) {
  Formula formula;
  if (is_parsed<"Number">(size)) {
    formula = {Formula::Kind::Number, literal_of(get<"value">(size)).size()};
  } else if (is_parsed<"Variable">(size)) {
    formula = {.kind = Formula::Kind::Variable, .name = name_of(get<"name">(size))};
  } else if (is_parsed<"Operation">(size)) {
    formula = {.kind = Formula::Kind::Operation, .name = name_of(get<"operator">(size))};
    formula.operands = {read_formula(get<"left">(size)), read_formula(get<"right">(size))};
  } else if (is_parsed<"Argument">(size)) {
    formula = {.kind = Formula::Kind::Argument, .name = name_of(get<"name">(size))};
    formula.length = is_true(get<"length">(size));
    for (const Object& step : items(get<"steps">(size))) {
      formula.steps.push_back(is_parsed<"Item">(step) ? Formula::Step{{}, literal_of(get<"key">(step))}
                                                      : Formula::Step{name_of(step)});
    }
  }
  return formula;
}

analysis::Axis read_axis(const Object& axis) {
  return {read_formula(get<"size">(axis)), name_of(get<"name">(axis)),      is_true(get<"run">(axis)),
          is_true(get<"may_be_1">(axis)),  is_true(get<"per_leaf">(axis)), string_of(get<"text">(axis))};
}

bool is_mutable(const analysis::Class& cls) {
  return among(cls.fullname, {"builtins.list", "typing.MutableSequence", "collections.deque"});
}

// With the position of the type argument that says what it holds.
std::pair<TypeKind, int> kind_of(const analysis::Class& cls) {
  const std::string_view name = cls.fullname;
  if (is_mutable(cls) ||
      among(name, {"builtins.tuple", "typing.Sequence", "typing.Iterable", "typing.Collection",
                   "typing.Iterator", "typing.Generator", "typing.AsyncIterable",
                   "typing.AsyncIterator", "typing.AsyncGenerator"})) {
    return {TypeKind::Iterable, 0};
  }
  if (among(name, {"builtins.dict", "typing.Mapping", "typing.MutableMapping", "collections.OrderedDict"})) {
    return {TypeKind::Mapping, 1};
  }
  const bool is_awaitable = among(name, {"typing.Coroutine", "typing.Awaitable"});
  return {is_awaitable ? TypeKind::Awaitable : TypeKind::Instance, -1};
}

bool is_plain_tuple(const Object& tuple) {
  const Object cls = get<"type">(get<"partial_fallback">(tuple));
  return string_of(get<"fullname">(cls)) == "builtins.tuple" &&
         std::ranges::none_of(items(get<"items">(tuple)), is_type<"UnpackType">);
}

}  // namespace

Object proper_type(const Object& type) {
  const bool is_indirect = is_type<"TypeAliasType">(type) || is_type<"TypeGuardedType">(type);
  return is_indirect ? call(imported<"mypy.types", "get_proper_type">(), type) : type;
}

analysis::Bits read_bits(const Object& pair) {
  return {uint32(integer(item(pair, 0))), uint32(integer(item(pair, 1)))};
}

const analysis::Hint* MypyProgram::read_hint(const Object& hint) {
  if (is_none(hint)) return nullptr;
  if (const Hint* known = hints_.find(hint)) return known;
  Hint read;
  const Object library = get<"library">(hint), properties = get<"properties">(hint), axes = get<"axes">(hint);
  if (is_true(library)) read.array.library = name_of(library);
  for (const analysis::Role role : analysis::kRoles) read.array[role] = read_bits(item(properties, int(role)));
  if (!is_none(axes)) std::ranges::transform(items(axes), std::back_inserter(read.axes.emplace()), read_axis);
  return &hints_.add(hint, std::move(read));
}

const analysis::Class* MypyProgram::class_of(const Object& type) {
  const Object proper = proper_type(type);
  if (is_type<"Instance">(proper)) return &read_class(get<"type">(proper));
  if (!is_type<"TupleType">(proper)) return nullptr;
  const Class& cls = read_class(get<"type">(get<"partial_fallback">(proper)));
  return cls.is_named_tuple ? &cls : nullptr;
}

const analysis::Type* MypyProgram::read_type(const Object& type) {
  if (is_none(type)) return nullptr;
  if (const Type* known = types_.find(type)) return known;
  analysis::Watchdog::check();
  Type read;
  const bool is_alias = is_type<"TypeAliasType">(type);
  if (is_alias || (is_type<"Instance">(type) && class_of(type)->is_tensor)) {
    read.hint = read_hint(call(imported<"typedtensor.mypy.hints", "hint_of">(), type));
  }
  if (read.hint) {
    read.kind = TypeKind::Hinted;
  } else if (!is_alias || !is_true(get<"is_recursive">(type))) {
    read_structure(read, proper_type(type));
  }
  read.gather_hints();
  return &types_.add(type, std::move(read));
}

const analysis::Type* MypyProgram::read_part(const Object& type) {
  require(!is_none(type), ErrorKind::Type, "a type lacks one of its parts");
  return read_type(type);
}

void MypyProgram::read_structure(Type& read, const Object& type) {
  if (const Class* cls = class_of(type)) {
    const auto [kind, held] = kind_of(*cls);
    read.kind = kind, read.cls = cls, read.is_mutable = is_mutable(*cls);
    if (kind != TypeKind::Instance) read.parts = {read_part(item(get<"args">(type), held))};
  } else if (is_type<"NoneType">(type)) {
    read.kind = TypeKind::None;
  } else if (is_type<"UnionType">(type)) {
    read_union(read, type);
  } else if (is_type<"TupleType">(type) && is_plain_tuple(type)) {
    read.kind = TypeKind::Tuple;
    for (const Object& part : items(get<"items">(type))) read.parts.push_back(read_part(part));
  } else if (is_type<"LiteralType">(type)) {
    const Class& fallback = read_class(get<"type">(get<"fallback">(type)));
    read.kind = TypeKind::Literal;
    if (!fallback.is_enum && fallback.fullname != "builtins.bytes") read.literal = literal_of(get<"value">(type));
  } else if (is_type<"CallableType">(type) && !is_true(call(get<"is_type_obj">(type)))) {
    read.kind = TypeKind::Callable, read.signature = read_signature(type);
  } else if (is_type<"TypedDictType">(type)) {
    read.kind = TypeKind::Record;
    for (const Object& field : items(call(get<"items">(get<"items">(type))))) {
      read.keys.push_back(name_of(item(field, 0)));
      read.parts.push_back(read_part(item(field, 1)));
    }
  } else if (is_type<"TypeVarType">(type) && !is_true(get<"values">(type))) {
    read.kind = TypeKind::Variable, read.cls = class_of(get<"upper_bound">(type));
  }
}

void MypyProgram::read_union(Type& read, const Object& type) {
  read.kind = TypeKind::Union;
  for (const Object& member : items(get<"items">(type))) {
    const Type* part = read_part(member);
    read.optional |= part->kind == TypeKind::None || part->optional;
    if (part->kind == TypeKind::Union) {
      read.parts.insert(read.parts.end(), part->parts.begin(), part->parts.end());
    } else if (part->kind != TypeKind::None) {
      read.parts.push_back(part);
    }
  }
}

const analysis::Signature* MypyProgram::read_signature(const Object& type) {
  if (!is_type<"CallableType">(type)) return nullptr;
  if (const Signature* known = signatures_.find(type)) return known;
  const Object names = get<"arg_names">(type), kinds = get<"arg_kinds">(type);
  const Objects types = items(get<"arg_types">(type));
  const Object result = get<"ret_type">(type);
  Signature read{{}, read_part(result), is_true(get<"unpack_kwargs">(type))};
  for (int i = 0; i < types.size(); ++i) {
    const Name name = name_of(item(names, i));
    read.formals.push_back({name ? name : Name::intern(text(i + 1)), passing_of(item(kinds, i)), read_part(types[i])});
  }
  read.returns_self = !types.empty() && is_type<"TypeVarType">(result) &&
                      is_true(Object::own(PyObject_RichCompare(types[0].get(), result.get(), Py_EQ)));
  return &signatures_.add(type, std::move(read));
}

}  // namespace tt::python
