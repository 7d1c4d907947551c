#include "python/static_types.h"

namespace tt::python {
namespace {

using analysis::Number;

template <class Enum>
Property<Enum> property_of(analysis::Bits bits, int values) {
  auto property = Property<Enum>::of_mask(bits.possible & (~0u >> (32 - values)));
  property.variable = bits.variable;
  require(!property.none(), ErrorKind::Value, "a property must have some possible value");
  return property;
}

}  // namespace

Tensor StaticTypes::tensor(PyObject* object) {
  const std::optional<analysis::Value> given = recognise_(object);
  if (given && given->is_anything()) return Tensor::with_type({{}, {}, {}, {}, Shape::unchecked()});
  const analysis::Array* array = given ? given->tensor() : nullptr;
  if (!array) return {};
  return Tensor::with_type({property_of<Gradient>(array->gradient, 2),
                            property_of<Layout>(array->layout, 2),
                            property_of<Device>(array->device, 32),
                            property_of<DType>(array->dtype, kDTypeCount), array->shape});
}

std::optional<Size> StaticTypes::size(PyObject* object) {
  const std::optional<analysis::Value> given = recognise_(object);
  if (given && given->is_anything()) throw Undecidable();  // It may be a whole list of sizes.
  return given && given->number() == Number::Int ? std::optional(given->size()) : std::nullopt;
}

std::optional<Value> StaticTypes::value(Kind kind, PyObject* object) {
  const std::optional<analysis::Value> given = recognise_(object);
  if (!given) return std::nullopt;
  if (given->is_anything()) {
    const bool takes_tensor = kind <= Kind::Operand || kind == Kind::ResultLike;
    return takes_tensor ? Value(tensor(object)) : Value::unknown();
  }
  if (const auto* choice = given->as<analysis::Choice>()) {
    if (kind < Kind::CastTo || kind > Kind::ResultLayout) return std::nullopt;
    const auto property = property_of<Device>(choice->bits, 32);
    return Value::box(std::pair(property.possible, property.variable));
  }
  if (!given->is_number()) return std::nullopt;
  if (kind == Kind::AnyNumber && given->is_size()) return Value(given->size().word());
  if (kind == Kind::Operand || kind == Kind::Number || kind == Kind::AnyNumber) {
    return Value(Scalar::some(analysis::scalar_kind(given->number())));
  }
  const bool takes_bool = kind == Kind::Bool || kind == Kind::InPlace || kind == Kind::RequiresGrad;
  const bool fits = takes_bool ? given->number() == Number::Bool : kind == Kind::Float;
  return fits ? std::optional(Value::unknown()) : std::nullopt;
}

}  // namespace tt::python
