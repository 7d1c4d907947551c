#include "composites/creation/convert.h"

#include "generated/creation/convert.h"
#include "generated/creation/creation.h"

namespace tt::ops {

Tensor converted(const Tensor& input, const TensorType& type, bool copy) {
  const DType dtype = type.dtype.value();
  const Device device = type.device.value();
  if (!copy && input.dtype() == dtype && input.device() == device) return input;
  return cast_copy(input, device, dtype);
}

Tensor constant(const TensorType& type, const Scalar& value) {
  const Tensor result = Tensor::empty(type.shape, type.dtype.value(), type.device.value());
  // A lone value that certainly fits needs no call of the dispatcher.
  const bool fits =
      value.kind() == Scalar::Kind::Bool || (value.is_integral() && result.dtype() == DType::Int64);
  if (!fits || result.numel() != 1 || result.device() != Device::Cpu) return fill_(result, value);
  value.store(result.dtype(), result.data());
  return result;
}

Tensor as_tensor_like(const Operand& operand, const Tensor& like) {
  if (operand.is_tensor()) return operand.tensor();
  Scalar number = operand.scalar();
  // An operand may round to infinity, which a fill value may not.
  if (kFloating.may_be(like.dtype()) && number.kind() <= Scalar::Kind::Real) {
    double element;
    number.store(like.dtype(), &element);
    number = Scalar::load(like.dtype(), &element);
  }
  return constant({.device = like.device(), .dtype = like.dtype()}, number);
}

Scalar item(const Tensor& tensor) {
  const Tensor on_host = converted(tensor.without_history(), {.dtype = tensor.dtype()});
  return Scalar::load(tensor.dtype(), on_host.data());
}

}  // namespace tt::ops
