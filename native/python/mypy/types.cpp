// Reads types, signatures and hints.
#include "analysis/watchdog.h"
#include "python/mypy/reader.h"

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
      formula.steps.push_back(is_parsed<"Item">(step)
                                  ? Formula::Step{{}, literal_of(get<"key">(step))}
                                  : Formula::Step{name_of(step)});
    }
  }
  return formula;
}

analysis::Axis read_axis(const Object& axis) {
  return {read_formula(get<"size">(axis)), name_of(get<"name">(axis)),
          is_true(get<"run">(axis)),       is_true(get<"may_be_1">(axis)),
          is_true(get<"per_leaf">(axis)),  string_of(get<"text">(axis))};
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
  if (among(name, {"builtins.dict", "typing.Mapping", "typing.MutableMapping",
                   "collections.OrderedDict"})) {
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

Object proper_type(const Object& written) {
  const bool is_indirect = is_type<"TypeAliasType">(written) || is_type<"TypeGuardedType">(written);
  return is_indirect ? call(imported<"mypy.types", "get_proper_type">(), written) : written;
}

analysis::Bits read_bits(const Object& pair) {
  return {uint32(integer(item(pair, 0))), uint32(integer(item(pair, 1)))};
}

const analysis::Hint* MypyReader::hint(const Object& hint) {
  if (is_none(hint)) return nullptr;
  if (library_) return library_->hint(hint);
  if (const Hint* seen = hints_.find(hint)) return seen;
  Hint read;
  const Object library = get<"library">(hint), properties = get<"properties">(hint),
               axes = get<"axes">(hint);
  if (is_true(library)) read.array.library = name_of(library);
  for (const analysis::Role role : analysis::kRoles) {
    read.array[role] = read_bits(item(properties, int(role)));
  }
  if (!is_none(axes)) {
    std::ranges::transform(items(axes), std::back_inserter(read.axes.emplace()), read_axis);
  }
  return &hints_.add(hint, std::move(read));
}

const analysis::Class* MypyReader::class_of(const Object& written) {
  const Object proper = proper_type(written);
  if (is_type<"Instance">(proper)) return &cls(get<"type">(proper));
  if (!is_type<"TupleType">(proper)) return nullptr;
  const Class& fallback = cls(get<"type">(get<"partial_fallback">(proper)));
  return fallback.is_named_tuple ? &fallback : nullptr;
}

const analysis::Type* MypyReader::type(const Object& written) {
  if (is_none(written)) return nullptr;
  if (const Type* seen = types_.find(written)) return seen;
  analysis::Watchdog::check();
  Type read;
  const bool is_alias = is_type<"TypeAliasType">(written);
  if (is_alias || (is_type<"Instance">(written) && class_of(written)->is_tensor)) {
    read.hint = hint(call(imported<"typedtensor.mypy.hints", "hint_of">(), written));
  }
  if (read.hint) {
    read.kind = TypeKind::Hinted;
  } else if (!is_alias || !is_true(get<"is_recursive">(written))) {
    read_structure(read, proper_type(written));
  }
  read.gather_hints();
  return &types_.add(written, std::move(read));
}

const analysis::Type& MypyReader::required_type(const Object& written) {
  require(!is_none(written), ErrorKind::Type, "a type lacks one of its parts");
  return *type(written);
}

void MypyReader::read_structure(Type& read, const Object& written) {
  if (const Class* found = class_of(written)) {
    const auto [kind, held] = kind_of(*found);
    read.kind = kind, read.cls = found, read.is_mutable = is_mutable(*found);
    if (kind != TypeKind::Instance) read.parts = {&required_type(item(get<"args">(written), held))};
  } else if (is_type<"NoneType">(written)) {
    read.kind = TypeKind::None;
  } else if (is_type<"UnionType">(written)) {
    read_union(read, written);
  } else if (is_type<"TupleType">(written) && is_plain_tuple(written)) {
    read.kind = TypeKind::Tuple;
    for (const Object& part : items(get<"items">(written))) {
      read.parts.push_back(&required_type(part));
    }
  } else if (is_type<"LiteralType">(written)) {
    const Class& fallback = cls(get<"type">(get<"fallback">(written)));
    read.kind = TypeKind::Literal;
    if (!fallback.is_enum && fallback.fullname != "builtins.bytes") {
      read.literal = literal_of(get<"value">(written));
    }
  } else if (is_type<"CallableType">(written) && !is_true(call(get<"is_type_obj">(written)))) {
    read.kind = TypeKind::Callable, read.signature = signature(written);
  } else if (is_type<"TypedDictType">(written)) {
    read.kind = TypeKind::Record;
    for (const Object& field : items(call(get<"items">(get<"items">(written))))) {
      read.keys.push_back(name_of(item(field, 0)));
      read.parts.push_back(&required_type(item(field, 1)));
    }
  } else if (is_type<"TypeVarType">(written) && !is_true(get<"values">(written))) {
    read.kind = TypeKind::Variable, read.cls = class_of(get<"upper_bound">(written));
  }
}

void MypyReader::read_union(Type& read, const Object& written) {
  read.kind = TypeKind::Union;
  for (const Object& member : items(get<"items">(written))) {
    const Type* part = &required_type(member);
    read.optional |= part->kind == TypeKind::None || part->optional;
    if (part->kind == TypeKind::Union) {
      read.parts.insert(read.parts.end(), part->parts.begin(), part->parts.end());
    } else if (part->kind != TypeKind::None) {
      read.parts.push_back(part);
    }
  }
}

const analysis::Signature* MypyReader::signature(const Object& written) {
  if (!is_type<"CallableType">(written)) return nullptr;
  if (const Signature* seen = signatures_.find(written)) return seen;
  const Object names = get<"arg_names">(written), kinds = get<"arg_kinds">(written);
  const Objects types = items(get<"arg_types">(written));
  const Object result = get<"ret_type">(written);
  Signature read{{}, &required_type(result), is_true(get<"unpack_kwargs">(written))};
  for (int i = 0; i < types.size(); ++i) {
    const Name name = name_of(item(names, i));
    read.formals.push_back({name ? name : Name::intern(text(i + 1)), passing_of(item(kinds, i)),
                            &required_type(types[i])});
  }
  read.returns_self =
      !types.empty() && is_type<"TypeVarType">(result) &&
      is_true(Object::own(PyObject_RichCompare(types[0].get(), result.get(), Py_EQ)));
  return &signatures_.add(written, std::move(read));
}

}  // namespace tt::python
