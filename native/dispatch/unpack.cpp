#include "dispatch/unpack.h"

namespace tt {
namespace {

void place_one(const Tensor& view, const Tensor& input, const Placement& placement) {
  view.attach(input->storage, placement.strides, input->offset + placement.byte_shift);
  // An empty view may start anywhere, so keep it from pointing outside the storage.
  if (view.numel() == 0) view->offset = input->offset;
}

}  // namespace

const Shape& shape_in(const Value& value) {
  static const Shape& none = *new Shape;
  return value.is_scalar() ? none : type_in(value).shape;
}

const TensorType& type_in(const Value& value) {
  static const TensorType& left_out = *new TensorType;
  if (value.is_none()) return left_out;
  if (!value.is_tensor()) throw Undecidable();
  return value.tensor().type();
}

std::vector<Shape> shapes_in(const Value& value) {
  std::vector<Shape> shapes;
  for (const Tensor& tensor : value.unbox<Tensors>()) shapes.push_back(tensor.shape());
  return shapes;
}

Sizes sizes_in(const Value& value) {
  Sizes sizes;
  for (int64 word : value.unbox<Ints>()) sizes.push_back(word);
  return sizes;
}

DType dtype_in(const Value& value) {
  if (!value.is_scalar()) throw Undecidable();
  return value.number<DType>();
}

Results call_with(const Operation& operation, std::initializer_list<Given> given) {
  Arguments arguments;
  for (const Given& argument : given) arguments.construct_back(argument);
  return call(operation, arguments);
}

Tensor call_for_one(const Operation& operation, std::initializer_list<Given> given) {
  return std::move(call_with(operation, given)[0]);
}

Tensor call_in_place(const Operation& operation, std::initializer_list<Given> given, int self) {
  Arguments arguments;
  for (const Given& argument : given) arguments.construct_back(argument);
  const Results destination{arguments[self].tensor()};
  call_into(operation, arguments, destination, true);
  return destination[0];
}

[[gnu::flatten]] void place(Results& results, const Tensor& input, Placement placement) {
  place_one(results[0], input, placement);
}

void place(Results& results, const Tensor& input, std::vector<Placement> placements) {
  for (int i = 0; i < results.size(); ++i) place_one(results[i], input, placements[i]);
}

}  // namespace tt
