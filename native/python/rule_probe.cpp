#include "python/rule_probe.h"

#include "analysis/translation.h"
#include "python/attributes.h"
#include "python/infer.h"
#include "python/values.h"

namespace tt::python {
namespace {

using analysis::Array;
using analysis::Number;

template <Spelled name>
Object stand_in_class() {
  return imported<"typedtensor._static", name>();
}

Array read_tensor(const Object& given) {
  Array array{.shape = Shape()};
  for (const analysis::Role role : analysis::kRoles) {
    array[role].possible =
        integer(get<"possible">(given.attribute(analysis::kRoleNames[int(role)])));
  }
  for (const Object& entry : items(get<"shape">(given))) {
    const Size size = Reader().size(get<"size">(entry).get()).value_or(Size::unknown());
    array.shape.emplace_back(size, read_name(get<"name">(entry).get()).value_or(Name())).run =
        is_true(get<"run">(entry));
  }
  return array;
}

std::optional<analysis::Value> recognise(PyObject* object) {
  const Object given = Object::borrow(object);
  if (has_class(given, stand_in_class<"StaticTensor">())) return read_tensor(given);
  if (!has_class(given, stand_in_class<"Unknown">())) return std::nullopt;
  const std::optional<DType> kind = read_dtype(get<"kind">(given).get());
  if (!kind) return analysis::Value();
  return analysis::Value::some(kind == DType::Bool       ? Number::Bool
                               : kInteger.may_be(*kind)  ? Number::Int
                               : kFloating.may_be(*kind) ? Number::Float
                                                         : Number::Complex);
}

Object written(const analysis::Value& result) {
  if (const auto* several = result.as<analysis::Items>()) return tuple_of(several->items, written);
  const Array* array = result.tensor();
  if (!array) return none();
  const auto property = [](analysis::Bits bits) {
    return call(stand_in_class<"Property">(), to_python(Scalar(int64(bits.possible))));
  };
  const Object shape = tuple_of(array->shape, [](const Dim& dim) {
    return call(stand_in_class<"StaticDim">(),
                dim.size.known() ? to_python(Scalar(dim.size.word())) : none(),
                dim.name ? to_python(text(dim.name)) : none(), to_python(Scalar(dim.run)));
  });
  return call(stand_in_class<"StaticTensor">(), property(array->gradient), property(array->layout),
              property(array->device), property(array->dtype), shape);
}

}  // namespace

Object probe_rule(const std::string& name, PyObject* arguments, PyObject* keywords) {
  const analysis::Rule rule = find_rule(name);
  require(bool(rule), ErrorKind::Value, "there is no operation '", name, "'");
  Objects values = items(Object::borrow(arguments));
  const Object names = Object::own(PySequence_Tuple(keywords));
  for (const Object& keyword : items(names)) {
    require(PyUnicode_CheckExact(keyword.get()), ErrorKind::Type, "keywords must be strings");
    values.push_back(Object::own(PyObject_GetItem(keywords, keyword.get())));
  }
  return Object::own(guarded(rule.name, [&] {
    const analysis::SymbolicAlgebra under_mypy([](Size, Size) { return std::nullopt; });
    const analysis::Values candidates = infer_statically(rule, values, names.get(), recognise);
    return PySequence_List(tuple_of(candidates, written).get());
  }));
}

}  // namespace tt::python
