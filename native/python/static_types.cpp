#include "python/static_types.h"

#include "python/values.h"

namespace tt::python {
namespace {

// Rules run for every operation of a checked program, so what they look up is kept for good.
struct StandInClass {
  const char* name;
  PyObject* found = nullptr;

  PyTypeObject* get() {
    if (!found) {
      Object imported = import("typedtensor._static", name);
      require(PyType_Check(imported.get()), ErrorKind::Type, name, " must be a class");
      found = imported.release();
    }
    return reinterpret_cast<PyTypeObject*>(found);
  }
  bool has(PyObject* object) { return PyObject_TypeCheck(object, get()); }

  // Makes a named tuple with no call of Python code.
  template <class... Fields>
  Object make(const Fields&... fields) {
    const Object items = Object::own(PyTuple_Pack(sizeof...(fields), fields.get()...));
    require(PyType_IsSubtype(get(), &PyTuple_Type), ErrorKind::Type, name, " must be a tuple");
    return as_tuple_subclass(get(), items);
  }
};

struct Attribute {
  const char* name;
  PyObject* interned = nullptr;

  PyObject* key() {
    if (!interned) interned = Object::own(PyUnicode_InternFromString(name)).release();
    return interned;
  }
  Object of(PyObject* object) { return Object::own(PyObject_GetAttr(object, key())); }

  template <class... Arguments>
  Object call(PyObject* object, const Arguments&... arguments) {
    return Object::own(PyObject_CallMethodObjArgs(object, key(), arguments.get()..., nullptr));
  }
};

namespace classes {
StandInClass stand_in{"StandIn"}, array_type{"ArrayType"}, dim{"Dim"}, symbol{"Symbol"},
    unknown{"Unknown"}, choice{"Choice"};
}

namespace attribute {
Attribute type{"type"}, kind{"kind"}, size{"size"}, bits{"bits"}, apply{"apply"}, equal{"equal"},
    factors{"factors"}, describe{"describe"};
}

std::span<PyObject* const> fields_of(PyObject* tuple, Py_ssize_t count = -1) {
  require(PyTuple_Check(tuple) && (count < 0 || PyTuple_GET_SIZE(tuple) == count), ErrorKind::Type,
          "a stand-in's type must be an ArrayType with a tuple of Dims");
  return {PySequence_Fast_ITEMS(tuple), std::size_t(PyTuple_GET_SIZE(tuple))};
}

template <class Enum>
Property<Enum> read_property(PyObject* object, int values) {
  const unsigned long long bits = PyLong_AsUnsignedLongLongMask(object);
  if (PyErr_Occurred()) throw PythonError();
  auto property = Property<Enum>::of_mask(bits & (~0u >> (32 - values)));
  property.variable = bits >> 32;
  require(!property.none(), ErrorKind::Value, "a property must have some possible value");
  return property;
}

// The kind of number that an `Unknown` stands for, if it says.
std::optional<Scalar::Kind> number_kind(PyObject* unknown) {
  const std::optional<DType> dtype = read_dtype(attribute::kind.of(unknown).get());
  if (!dtype) return std::nullopt;
  if (dtype == DType::Bool) return Scalar::Kind::Bool;
  if (kInteger.may_be(*dtype)) return Scalar::Kind::Integer;
  return kFloating.may_be(*dtype) ? Scalar::Kind::Real : Scalar::Kind::Complex;
}

Object write_flag(bool flag) { return Object::borrow(flag ? Py_True : Py_False); }

}  // namespace

StaticTypes::StaticTypes(PyObject* algebra)
    : algebra_(algebra), outer_(std::exchange(current, this)) {}

StaticTypes::~StaticTypes() { current = outer_; }

bool StaticTypes::is_anything(PyObject* object) {
  return classes::unknown.has(object) && !number_kind(object);
}

Tensor StaticTypes::tensor(PyObject* object) {
  if (is_anything(object)) return Tensor::with_type({{}, {}, {}, {}, Shape::unchecked()});
  if (!classes::stand_in.has(object)) return {};
  const Object given = attribute::type.of(object);
  const auto fields = fields_of(given.get(), 5);
  TensorType type{read_property<Gradient>(fields[0], 2), read_property<Layout>(fields[1], 2),
                  read_property<Device>(fields[2], 32),
                  read_property<DType>(fields[3], kDTypeCount)};
  const auto entries = fields_of(fields[4]);
  require(entries.size() <= kMaxRank, ErrorKind::Value, "a shape has at most ", kMaxRank, " dims");
  for (PyObject* entry : entries) {
    const auto parts = fields_of(entry, 4);
    Dim dim(read_size(parts[0]), read_name(parts[1]).value_or(Name()));
    dim.variadic = parts[2] == Py_True;
    dim.may_be_1 = parts[3] == Py_True;
    type.shape.push_back(dim);
  }
  return Tensor::with_type(std::move(type));
}

std::optional<Size> StaticTypes::size(PyObject* object) {
  if (classes::unknown.has(object)) {
    if (number_kind(object).value_or(Scalar::Kind::Integer) != Scalar::Kind::Integer) return {};
    const Object symbol = attribute::size.of(object);
    return classes::symbol.has(symbol.get()) ? size(symbol.get()) : Size::unknown();
  }
  if (!classes::symbol.has(object)) return std::nullopt;
  for (std::size_t i = 0; i < symbols_.size(); ++i) {
    if (symbols_[i].get() == object) return Size::symbol(i);
  }
  symbols_.push_back(Object::borrow(object));
  return Size::symbol(symbols_.size() - 1);
}

std::optional<Value> StaticTypes::value(ParameterKind kind, PyObject* object) {
  const bool takes_number = kind == ParameterKind::Operand || kind == ParameterKind::Number ||
                            kind == ParameterKind::AnyNumber;
  if (classes::choice.has(object)) {
    if (kind < ParameterKind::CastTo || kind > ParameterKind::ResultLayout) return std::nullopt;
    const auto property = read_property<Device>(attribute::bits.of(object).get(), 32);
    return Value::box(std::pair(property.possible, property.variable));
  }
  if (classes::symbol.has(object)) {
    if (kind == ParameterKind::AnyNumber) return Value(size(object)->word());
    if (takes_number) return Value(Scalar::some(Scalar::Kind::Integer));
    if (kind == ParameterKind::Float) return Value::unknown();
  } else if (classes::unknown.has(object)) {
    const std::optional<Scalar::Kind> number = number_kind(object);
    if (!number && kind == ParameterKind::Int) return std::nullopt;  // `size` reads it
    const bool takes_tensor = kind <= ParameterKind::Operand || kind == ParameterKind::ResultLike;
    if (!number) return takes_tensor ? Value(tensor(object)) : Value::unknown();
    if (takes_number) return Value(Scalar::some(*number));
    const bool takes_bool = kind == ParameterKind::Bool || kind == ParameterKind::InPlace ||
                            kind == ParameterKind::RequiresGrad;
    if (takes_bool ? number == Scalar::Kind::Bool : kind == ParameterKind::Float)
      return Value::unknown();
  }
  return std::nullopt;
}

Size StaticTypes::read_size(PyObject* object) {
  if (object == Py_None) return Size::unknown();
  const std::optional<Size> size = Reader{this}.size(object);
  require(bool(size), ErrorKind::Type, "a size must be an int, a Symbol or None");
  return *size;
}

Object StaticTypes::write(Size size) {
  if (size.known()) return Object::own(PyLong_FromLongLong(size.word()));
  const bool listed = size.is_symbol() && std::size_t(size.symbol_index()) < symbols_.size();
  return listed ? symbols_[size.symbol_index()] : Object::borrow(Py_None);
}

Object StaticTypes::write(const TensorType& type) {
  // A property that may have any of our values may have another library's too.
  const auto bits = [](auto known, int values) {
    const uint32 all = ~0u >> (32 - values);
    const uint32 possible = (known.possible & all) == all ? ~0u : known.possible;
    return Object::own(PyLong_FromUnsignedLongLong(possible | (0ull + known.variable) << 32));
  };
  const Object shape = tuple_of(type.shape, [&](const Dim& dim) {
    return classes::dim.make(write(dim.size),
                             dim.name ? to_python(text(dim.name)) : Object::borrow(Py_None),
                             write_flag(dim.variadic), write_flag(dim.may_be_1));
  });
  return classes::array_type.make(bits(type.gradient, 2), bits(type.layout, 2),
                                  bits(type.device, 32), bits(type.dtype, kDTypeCount), shape);
}

Size StaticTypes::apply(Operator op, Size a, Size b) {
  constexpr std::string_view signs[] = {"+", "-", "*", "//"};
  const Object sign = to_python(signs[int(op)]);
  return read_size(attribute::apply.call(algebra_, sign, write(a), write(b)).get());
}

Answer StaticTypes::equal(Size a, Size b) {
  const Object answer = attribute::equal.call(algebra_, write(a), write(b));
  if (answer.get() == Py_None) return Answer::Unknown;
  return answer.get() == Py_True ? Answer::Yes : Answer::No;
}

std::vector<Size> StaticTypes::factors(Size size) {
  const Object listed = attribute::factors.call(algebra_, write(size));
  const Object items = Object::own(PySequence_Tuple(listed.get()));
  std::vector<Size> found;
  for (PyObject* factor : fields_of(items.get())) found.push_back(read_size(factor));
  return found;
}

std::string StaticTypes::describe(Size size) {
  const Object words = attribute::describe.call(algebra_, write(size));
  return utf8(Object::own(PyObject_Str(words.get())).get());
}

}  // namespace tt::python
