#include "python/static_types.h"

#include "python/values.h"

namespace tt::python {
namespace {

// Rules run for every operation of a checked program, so what they look up is kept for good.
struct Import {
  const char* name;
  PyObject* found = nullptr;

  Object get() {
    if (!found) found = import("typedtensor._static", name).release();
    return Object::borrow(found);
  }
};

struct Attribute {
  const char* name;
  PyObject* interned = nullptr;

  Object of(const Object& object) {
    if (!interned) interned = Object::own(PyUnicode_InternFromString(name)).release();
    return Object::own(PyObject_GetAttr(object.get(), interned));
  }
};

namespace imported {
Import tensor{"StaticTensor"}, dim{"StaticDim"}, property{"Property"}, symbol{"Symbol"},
    unknown{"Unknown"}, shared_property{"shared_property"};
}

namespace attribute {
Attribute possible{"possible"}, variable{"variable"}, gradient{"gradient"}, layout{"layout"},
    device{"device"}, dtype{"dtype"}, shape{"shape"}, size{"size"}, name{"name"}, run{"run"},
    may_be_1{"may_be_1"}, kind{"kind"}, factors{"factors"};
}

bool is(PyObject* object, const Object& type) {
  return PyType_Check(type.get()) &&
         PyObject_TypeCheck(object, reinterpret_cast<PyTypeObject*>(type.get()));
}

uint32 field(const Object& object, Attribute& name) {
  const uint32 bits = PyLong_AsUnsignedLongMask(name.of(object).get());
  if (PyErr_Occurred()) throw PythonError();
  return bits;
}

template <class Enum>
Property<Enum> read_property(const Object& object, int values) {
  auto property =
      Property<Enum>::of_mask(field(object, attribute::possible) & (~0u >> (32 - values)));
  property.variable = field(object, attribute::variable);
  require(!property.none(), ErrorKind::Value, "a property must have some possible value");
  return property;
}

template <class Visit>
void for_each(const Object& iterable, const Visit& visit) {
  const Object items = Object::own(PySequence_Tuple(iterable.get()));
  for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(items.get()); ++i) {
    visit(Object::borrow(PyTuple_GET_ITEM(items.get(), i)));
  }
}

// The kind of number that an `Unknown` stands for, if it says.
std::optional<Scalar::Kind> number_kind(PyObject* unknown) {
  const std::optional<DType> dtype = read_dtype(attribute::kind.of(Object::borrow(unknown)).get());
  if (!dtype) return std::nullopt;
  if (kIntegral.may_be(*dtype))
    return dtype == DType::Bool ? Scalar::Kind::Bool : Scalar::Kind::Integer;
  return kFloating.may_be(*dtype) ? Scalar::Kind::Real : Scalar::Kind::Complex;
}

}  // namespace

StaticTypes::StaticTypes()
    : tensor_class_(imported::tensor.get()),
      dim_class_(imported::dim.get()),
      property_class_(imported::property.get()),
      symbol_class_(imported::symbol.get()),
      unknown_class_(imported::unknown.get()),
      outer_(std::exchange(current, this)) {}

StaticTypes::~StaticTypes() { current = outer_; }

Tensor StaticTypes::tensor(PyObject* object) {
  if (is(object, unknown_class_) && !number_kind(object)) {
    return Tensor::with_type({{}, {}, {}, {}, Shape::unchecked()});
  }
  if (!is(object, tensor_class_)) return {};
  const Object given = Object::borrow(object);
  TensorType type{read_property<Gradient>(attribute::gradient.of(given), 2),
                  read_property<Layout>(attribute::layout.of(given), 2),
                  read_property<Device>(attribute::device.of(given), 32),
                  read_property<DType>(attribute::dtype.of(given), kDTypeCount)};
  for_each(attribute::shape.of(given), [&](const Object& entry) {
    Dim dim(read_size(attribute::size.of(entry).get()),
            read_name(attribute::name.of(entry).get()).value_or(Name()));
    dim.run = field(entry, attribute::run);
    dim.may_be_1 = field(entry, attribute::may_be_1);
    type.shape.push_back(dim);
  });
  return Tensor::with_type(std::move(type));
}

std::optional<Size> StaticTypes::size(PyObject* object) {
  if (is(object, unknown_class_)) {
    const std::optional<Scalar::Kind> kind = number_kind(object);
    if (!kind) throw Undecidable();  // It may be a whole list of sizes.
    return kind == Scalar::Kind::Integer ? std::optional(Size::unknown()) : std::nullopt;
  }
  if (!is(object, symbol_class_)) return std::nullopt;
  for (std::size_t i = 0; i < symbols_.size(); ++i) {
    const int same = PyObject_RichCompareBool(symbols_[i].get(), object, Py_EQ);
    check(same);
    if (same) return Size::symbol(i);
  }
  symbols_.push_back(Object::borrow(object));
  return Size::symbol(symbols_.size() - 1);
}

std::optional<Value> StaticTypes::value(Kind kind, PyObject* object) {
  const bool takes_number =
      kind == Kind::Operand || kind == Kind::Number || kind == Kind::AnyNumber;
  if (is(object, property_class_)) {
    const bool takes_property = kind >= Kind::CastTo && kind <= Kind::ResultLayout;
    const auto property = read_property<Device>(Object::borrow(object), 32);
    if (takes_property) return Value::box(std::pair(property.possible, property.variable));
  } else if (is(object, symbol_class_)) {
    if (kind == Kind::AnyNumber) return Value(size(object)->word());
    if (takes_number) return Value(Scalar::some(Scalar::Kind::Integer));
    if (kind == Kind::Float) return Value::unknown();
  } else if (is(object, unknown_class_)) {
    const std::optional<Scalar::Kind> number = number_kind(object);
    const bool takes_tensor = kind <= Kind::Operand || kind == Kind::ResultLike;
    if (!number) return takes_tensor ? Value(tensor(object)) : Value::unknown();
    if (takes_number) return Value(Scalar::some(*number));
    const bool takes_bool =
        kind == Kind::Bool || kind == Kind::InPlace || kind == Kind::RequiresGrad;
    if (takes_bool ? number == Scalar::Kind::Bool : kind == Kind::Float) return Value::unknown();
  }
  return std::nullopt;
}

bool StaticTypes::is_anything(PyObject* object) const {
  return is(object, unknown_class_) && !number_kind(object);
}

Size StaticTypes::read_size(PyObject* object) {
  if (object == Py_None) return Size::unknown();
  const std::optional<Size> size = Reader{this}.size(object);
  require(bool(size), ErrorKind::Type, "a size must be an int, a Symbol or None");
  return *size;
}

Object StaticTypes::write(Size size) {
  if (size.known()) return to_python(Scalar(size.word()));
  const bool listed = size.is_symbol() && std::size_t(size.symbol_index()) < symbols_.size();
  return listed ? symbols_[size.symbol_index()] : Object::borrow(Py_None);
}

Object StaticTypes::write(const TensorType& type) {
  const auto property = [&](auto known) {
    return Object::own(PyObject_CallFunction(imported::shared_property.get().get(), "II",
                                             known.possible, known.variable));
  };
  const Object shape = tuple_of(type.shape, [&](const Dim& dim) {
    const Object fields = Object::own(Py_BuildValue(
        "((OzOO))", write(dim.size).get(), dim.name ? text(dim.name).c_str() : nullptr,
        dim.run ? Py_True : Py_False, dim.may_be_1 ? Py_True : Py_False));
    // As `StaticDim._make` does, but with no call of Python code.
    auto* const named_tuple = reinterpret_cast<PyTypeObject*>(dim_class_.get());
    return Object::own(PyTuple_Type.tp_new(named_tuple, fields.get(), nullptr));
  });
  return Object::own(PyObject_CallFunctionObjArgs(
      tensor_class_.get(), property(type.gradient).get(), property(type.layout).get(),
      property(type.device).get(), property(type.dtype).get(), shape.get(), nullptr));
}

Size StaticTypes::apply(Operator op, Size a, Size b) {
  constexpr const char* signs[] = {"+", "-", "*", "//"};
  return read_size(Object::own(PyObject_CallMethod(write(a.known() ? b : a).get(), "combine", "sOO",
                                                   signs[int(op)], write(a).get(), write(b).get()))
                       .get());
}

Answer StaticTypes::equal(Size a, Size b) {
  if (a.known()) std::swap(a, b);
  const Object answer =
      Object::own(PyObject_CallMethod(write(a).get(), "equals", "(O)", write(b).get()));
  if (answer.get() == Py_None) return Answer::Unknown;
  return answer.get() == Py_True ? Answer::Yes : Answer::No;
}

std::vector<Size> StaticTypes::factors(Size size) {
  std::vector<Size> found;
  for_each(Object::own(PyObject_CallNoArgs(attribute::factors.of(write(size)).get())),
           [&](const Object& factor) { found.push_back(read_size(factor.get())); });
  return found;
}

std::string StaticTypes::describe(Size size) {
  return utf8(Object::own(PyObject_Str(write(size).get())).get());
}

}  // namespace tt::python
