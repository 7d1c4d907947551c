#include "dispatch/shortcut.h"

#include "autograd/views.h"
#include "dispatch/record.h"
#include "rules/broadcast.h"

namespace tt {
namespace {

bool identical(const Shape& a, const Shape& b) {
  if (a.size() != b.size()) return false;
  for (int i = 0; i < a.size(); ++i) {
    if (a[i].size.word() != b[i].size.word() || a[i].name != b[i].name) return false;
  }
  return true;
}

bool is_plain(const TensorType& type, DTypes dtype) {
  return type.dtype.must_be(dtype) && type.layout.must_be(Layout::Dense) &&
         type.device.must_be(Device::Cpu);
}

// Whether an argument that is not a tensor is valid as it stands, and asks nothing of the result.
bool is_settled(Kind kind, const Value& value, const Tensor& first) {
  if (value.is_none() || kind == Kind::Int || kind == Kind::Ints || kind == Kind::Float)
    return true;
  if (kind == Kind::Dim) return uint64(value.size().word()) < uint64(first.rank());
  if (kind != Kind::Operand && kind != Kind::Number) return kind == Kind::InPlace;
  return first.type().dtype.must_be(kInexact) && value.scalar().kind() <= Scalar::Kind::Real;
}

}  // namespace

Shape broadcast_operands(const Arguments& arguments) {
  Shape shape;
  for (const Value& value : arguments) {
    if (value.is_tensor()) shape = rules::broadcast(shape, value.tensor().shape());
  }
  return shape;
}

Tensor call_plainly(const Operation& operation, const Arguments& arguments) {
  const bool is_view = operation.style == Style::View;
  if (!operation.run || (!is_view && operation.style != Style::Elementwise)) return {};
  const Output& output = operation.outputs[0];
  if (operation.returns != Returns::Tensor || operation.check || output.dtype ||
      !arguments[0].is_tensor()) {
    return {};
  }
  const Tensor& first = arguments[0].tensor();
  const DTypes dtype = first.type().dtype;
  if (!dtype.must_be(operation.dtypes & kAll)) return {};
  bool alike = output.shape == broadcast_operands, with_gradient = false;
  for (int i = 0; i < arguments.size(); ++i) {
    const Parameter& parameter = operation.parameters[i];
    if (!arguments[i].is_tensor()) {
      if (!is_settled(parameter.kind, arguments[i], first)) return {};
      continue;
    }
    const Tensor& tensor = arguments[i].tensor();
    if (parameter.kind > Kind::Operand || !parameter.own_dtypes.none() ||
        !is_plain(tensor.type(), dtype)) {
      return {};
    }
    autograd::refresh(tensor);
    with_gradient |= parameter.differentiable && tensor.requires_grad();
    alike = alike && (i == 0 || identical(tensor.shape(), first.shape()));
  }

  Results results;
  const Tensor& result = results.emplace_back(new TensorImpl([&] {
    return TensorType{.dtype = dtype, .shape = alike ? first.shape() : output.shape(arguments)};
  }));
  if (!is_view) result.allocate();
  operation.run(arguments, dtype.value(), results);
  if (is_view && operation.parameters[0].differentiable) autograd::link_view(result, first);
  if (with_gradient && autograd::grad_enabled()) record(operation, arguments, results, {true});
  return std::move(results[0]);
}

}  // namespace tt
