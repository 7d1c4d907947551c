#include "python/reader.h"

#include "dispatch/infer.h"
#include "python/generator_object.h"
#include "python/subscript.h"
#include "python/tensor_object.h"
#include "python/values.h"
#include "rules/axes.h"
#include "rules/conv/pooling.h"

namespace tt::python {
namespace {

constexpr std::size_t kLongestName = 256;

bool is_listed(PyObject* object) {
  return PyTuple_Check(object) || PyList_Check(object) || PyRange_Check(object);
}

bool is_list_kind(ParameterKind kind) {
  return kind == ParameterKind::Ints || kind == ParameterKind::Floats ||
         kind == ParameterKind::Dims || kind == ParameterKind::Names ||
         kind == ParameterKind::ResultNames || kind == ParameterKind::NamedSizes ||
         kind == ParameterKind::Tensors;
}

bool is_choice(const Parameter& parameter, const std::string& spelling) {
  if (!parameter.choices) return true;
  return join(" ", parameter.choices, ",").find(join(" ", spelling, ",")) != std::string::npos;
}

// A 0-d tensor without gradient may stand for a number.
std::optional<Scalar> number_or_item(PyObject* object) {
  if (!is_tensor(object)) return read_number(object);
  const Tensor tensor = unwrap(object);
  if (tensor.rank() != 0 || tensor.requires_grad()) return std::nullopt;
  return item_of(tensor);
}

std::optional<double> read_float(PyObject* object) {
  const std::optional<Scalar> number = number_or_item(object);
  if (!number || number->kind() == Scalar::Kind::Complex) return std::nullopt;
  return number->as<double>();
}

std::optional<int64> read_dim(const Reader& reader, const Operation& operation, PyObject* object,
                              const Arguments& arguments) {
  if (PyUnicode_Check(object)) {
    const Name name = *read_name(object);
    const int64 dim = rules::dim_named(subject_shape(operation, arguments, arguments.size()), name);
    // Counted from the end, the place before a dim is one further back.
    return dim - (dim < 0 && operation.parameters[arguments.size()].kind == ParameterKind::NewDim);
  }
  const std::optional<Size> index = is_tensor(object) ? std::nullopt : reader.size(object);
  return index ? std::optional(index->value()) : std::nullopt;
}

std::optional<Dim> read_named_size(const Reader& reader, PyObject* object) {
  const bool pair = PyTuple_Check(object) && PyTuple_GET_SIZE(object) == 2;
  const std::optional<Name> name = pair ? read_name(PyTuple_GET_ITEM(object, 0)) : Name();
  const std::optional<Size> size = reader.size(pair ? PyTuple_GET_ITEM(object, 1) : object);
  if (!name || !size || name == kEllipsisName) return std::nullopt;
  return Dim(*size, *name);
}

// `**sizes` holds each keyword, then its value.
std::optional<Value> read_keyword_sizes(const Reader& reader, std::span<PyObject* const> items) {
  Shape sizes;
  for (std::size_t i = 0; i < items.size(); i += 2) {
    const std::optional<Size> size = reader.size(items[i + 1]);
    if (!size) return std::nullopt;
    sizes.emplace_back(*size, *read_name(items[i]));
  }
  return Value::box(std::move(sizes));
}

template <class List, class Read>
std::optional<Value> read_each(std::span<PyObject* const> items, const Read& read) {
  List list;
  for (PyObject* item : items) {
    auto value = read(item);
    if (!value) return std::nullopt;
    list.push_back(std::move(*value));
  }
  return Value::box(std::move(list));
}

std::optional<Value> read_list(const Reader& reader, const Operation& operation,
                               std::span<PyObject* const> items, const Arguments& arguments) {
  switch (operation.parameters[arguments.size()].kind) {
    case ParameterKind::Ints:
      return read_each<Ints>(items, [&](PyObject* item) {
        const bool no_size = item == Py_None && operation.parameters[arguments.size()].choices;
        const std::optional<Size> size = no_size ? rules::kNoSize : reader.size(item);
        return size ? std::optional(size->word()) : std::nullopt;
      });
    case ParameterKind::Floats:
      return read_each<Floats>(items, [&](PyObject* item) {
        if (reader.stand_ins && reader.stand_ins->value(ParameterKind::Float, item))
          throw Undecidable();
        return read_float(item);
      });
    case ParameterKind::Dims:
      return read_each<Ints>(
          items, [&](PyObject* item) { return read_dim(reader, operation, item, arguments); });
    case ParameterKind::NamedSizes:
      if (operation.parameters[arguments.size()].variadic) return read_keyword_sizes(reader, items);
      return read_each<Shape>(items, [&](PyObject* item) { return read_named_size(reader, item); });
    case ParameterKind::Tensors:
      return read_each<Tensors>(items, [&](PyObject* item) {
        Tensor tensor = reader.tensor(item);
        return tensor ? std::optional(std::move(tensor)) : std::nullopt;
      });
    default:
      return read_each<Names>(items, [&](PyObject* item) {
        if (reader.stand_ins && reader.stand_ins->value(ParameterKind::Name, item))
          throw Undecidable();
        return read_name(item);
      });
  }
}

std::optional<Value> read_dim_pairs(const Reader& reader, PyObject* object,
                                    const Arguments& arguments) {
  const auto items_of = [&](PyObject* items) {
    if (reader.stand_ins && reader.stand_ins->value(ParameterKind::Dims, items))
      throw Undecidable();
    return Object::own(is_listed(items) ? PySequence_Tuple(items) : PyTuple_Pack(1, items));
  };
  const Object sides = items_of(object);
  if (PyTuple_GET_SIZE(sides.get()) != 2) return std::nullopt;
  Ints dims[2];
  for (int side = 0; side < 2; ++side) {
    const Object items = items_of(PyTuple_GET_ITEM(sides.get(), side));
    const Shape& shape = arguments[side].tensor().shape();
    for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(items.get()); ++i) {
      PyObject* item = PyTuple_GET_ITEM(items.get(), i);
      const std::optional<Size> dim = PyUnicode_Check(item)
                                          ? Size(rules::dim_named(shape, *read_name(item)))
                                          : reader.size(item);
      if (!dim) return std::nullopt;
      dims[side].push_back(rules::normalised_dim(shape, dim->value()));
    }
  }
  require(dims[0].size() == dims[1].size(), ErrorKind::Value, "the two lists of dims have lengths ",
          dims[0].size(), " and ", dims[1].size());
  dims[0].append(dims[1].begin(), dims[1].end());
  return Value(std::move(dims[0]));
}

template <class T>
std::optional<Value> as_value(const std::optional<T>& maybe) {
  return maybe ? std::optional(Value(*maybe)) : std::nullopt;
}

std::optional<Value> read_value(const Reader& reader, const Operation& operation, PyObject* object,
                                const Arguments& arguments) {
  const Parameter& parameter = operation.parameters[arguments.size()];
  if (object == Py_None && parameter.optional) return Value();
  if (reader.stand_ins && parameter.kind != ParameterKind::Subscript) {
    if (std::optional<Value> value = reader.stand_ins->value(parameter.kind, object)) return value;
  }
  if (is_list_kind(parameter.kind)) {
    if (!is_listed(object)) {
      if (parameter.kind == ParameterKind::Tensors) return std::nullopt;
      return read_list(reader, operation, {&object, 1}, arguments);
    }
    // A copy, since reading an item may run code that changes a list.
    const Object items = Object::own(PySequence_Tuple(object));
    const std::size_t count = PyTuple_GET_SIZE(items.get());
    return read_list(reader, operation, {PySequence_Fast_ITEMS(items.get()), count}, arguments);
  }
  switch (parameter.kind) {
    case ParameterKind::Tensor:
    case ParameterKind::Like:
    case ParameterKind::ResultLike:
    case ParameterKind::Operand:
      if (Tensor tensor = reader.tensor(object)) return Value(std::move(tensor));
      return parameter.kind == ParameterKind::Operand ? as_value(read_number(object))
                                                      : std::nullopt;
    case ParameterKind::Number:
    case ParameterKind::AnyNumber:
      return as_value(number_or_item(object));
    case ParameterKind::Bool:
    case ParameterKind::InPlace:
    case ParameterKind::RequiresGrad: {
      const std::optional<Scalar> flag = read_number(object);
      if (!flag || flag->kind() != Scalar::Kind::Bool) return std::nullopt;
      return !parameter.choices || is_choice(parameter, text(*flag)) ? as_value(flag)
                                                                     : std::nullopt;
    }
    case ParameterKind::Int: {
      const std::optional<Size> size = reader.size(object);
      return size ? std::optional(Value(size->word())) : std::nullopt;
    }
    case ParameterKind::Float:
      return as_value(read_float(object));
    case ParameterKind::Text: {
      if (!PyUnicode_Check(object)) return std::nullopt;
      std::string words = utf8(object);
      const bool quotable = !parameter.choices || words.find('\'') == std::string::npos;
      if (!quotable || !is_choice(parameter, join("'", words, "'"))) return std::nullopt;
      return Value(std::move(words));
    }
    case ParameterKind::Dim:
    case ParameterKind::NewDim:
      return as_value(read_dim(reader, operation, object, arguments));
    case ParameterKind::DimPairs:
      return read_dim_pairs(reader, object, arguments);
    case ParameterKind::Name: {
      const std::optional<Name> name = read_name(object);
      return name == kEllipsisName ? std::nullopt : as_value(name);
    }
    case ParameterKind::Subscript:
      return Value::box(read_subscript(reader, object));
    case ParameterKind::Generator:
      return is_generator(object) ? std::optional(Value(unwrap_generator(object))) : std::nullopt;
    case ParameterKind::ResultDevice:
      return as_value(read_device(object));
    case ParameterKind::ResultLayout:
      return as_value(read_layout(object));
    default:
      return as_value(read_dtype(object));
  }
}

template <class Read>
bool append(Arguments& arguments, const Read& read) {
  try {
    std::optional<Value> value = read();
    if (value) arguments.push_back(std::move(*value));
    return bool(value);
  } catch (const Undecidable&) {
    arguments.push_back(Value::unknown());
    return true;
  }
}

}  // namespace

bool Reader::read(const Operation& operation, PyObject* object, Arguments& arguments) const {
  return append(arguments, [&] { return read_value(*this, operation, object, arguments); });
}

bool Reader::read_items(const Operation& operation, std::span<PyObject* const> items,
                        Arguments& arguments) const {
  // One item may be the whole list.
  if (items.size() == 1 && (!tensor(items[0]) || (stand_ins && stand_ins->is_anything(items[0])))) {
    return read(operation, items[0], arguments);
  }
  return append(arguments, [&] { return read_list(*this, operation, items, arguments); });
}

Tensor Reader::tensor(PyObject* object) const {
  if (is_tensor(object)) return unwrap(object);
  return stand_ins ? stand_ins->tensor(object) : Tensor();
}

std::optional<Size> Reader::size(PyObject* object) const {
  if (const std::optional<int64> number = small_int(object)) return *number;
  if (stand_ins) {
    if (const std::optional<Size> size = stand_ins->size(object)) return size;
  }
  const std::optional<Scalar> number = number_or_item(object);
  const bool is_int = number && number->kind() == Scalar::Kind::Integer;
  if (!is_int && (!PyLong_Check(object) || PyBool_Check(object))) return std::nullopt;
  require(is_int && number->as<int64>() >= Size::kLowest, ErrorKind::Overflow, *number,
          " is too far from zero for a size or an index");
  return number->as<int64>();
}

std::optional<Name> read_name(PyObject* object) {
  if (object == Py_None) return Name();
  if (object == Py_Ellipsis) return kEllipsisName;
  if (!PyUnicode_Check(object)) return std::nullopt;
  if (PyUnicode_CompareWithASCIIString(object, "...") == 0) return kEllipsisName;
  require(std::size_t(PyUnicode_GET_LENGTH(object)) <= kLongestName, ErrorKind::Value,
          "a dim's name has at most ", kLongestName, " characters");
  Object spelling = Object::borrow(object);
  // As Python does for identifiers, so that an accent matches however it was typed.
  if (!PyUnicode_IS_ASCII(object)) {
    spelling = Object::own(
        PyObject_CallFunction(import("unicodedata", "normalize").get(), "sO", "NFKC", object));
  }
  require(PyUnicode_IsIdentifier(spelling.get()) == 1, ErrorKind::Value, "'", utf8(object),
          "' cannot name a dim: a name is a Python identifier");
  return Name::intern(utf8(spelling.get()));
}

static const char* words_for(ParameterKind kind) {
  switch (kind) {
    using enum ParameterKind;
    case Tensor:
    case Like:
    case ResultLike:
      return "a tensor";
    case Operand:
      return "a tensor or a number";
    case Tensors:
      return "a sequence of tensors";
    case Number:
    case AnyNumber:
      return "a number";
    case Bool:
    case InPlace:
    case RequiresGrad:
      return "a bool";
    case Int:
      return "an int";
    case Float:
      return "a float";
    case Text:
      return "a string";
    case Ints:
      return "ints";
    case Floats:
      return "floats";
    case Dim:
    case NewDim:
      return "a dim's index or name";
    case Dims:
      return "indices or names of dims";
    case Name:
      return "a name";
    case Names:
    case ResultNames:
      return "names";
    case NamedSizes:
      return "sizes or (name, size) pairs";
    case Subscript:
      return "a subscript";
    case Generator:
      return "a Generator";
    case CastTo:
    case ResultDType:
      return "a dtype";
    case ResultDevice:
      return "a device";
    case ResultLayout:
      return "a layout";
    case DimPairs:
      return "two lists of dims";
  }
  __builtin_unreachable();
}

std::string describe(const Parameter& parameter) {
  if (!parameter.choices || parameter.kind == ParameterKind::Ints) return words_for(parameter.kind);
  return *parameter.choices ? join("one of ", parameter.choices) : "None";
}

}  // namespace tt::python
