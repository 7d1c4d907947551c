#include "dispatch/shortcut.h"

#include "autograd/views.h"
#include "dispatch/record.h"
#include "rules/broadcast.h"
#include "rules/promotion.h"

namespace tt {
namespace ops {
extern const Operation contiguous_operation;
}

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

// Makes a dim count from the start.
bool settle_dim(Value& value, int places) {
  const int64 dim = value.size().word();
  if (dim < -places || dim >= places) return false;
  if (dim < 0) value = dim + places;
  return true;
}

bool are_distinct_dims(const Ints& dims, int rank) {
  uint64 seen = 0;
  for (int64 dim : dims) {
    if (dim < 0 || dim >= rank || (seen >> dim & 1)) return false;
    seen |= uint64(1) << dim;
  }
  return true;
}

// Whether an argument that is not a tensor is valid, and asks nothing of the result.
bool settle(const Parameter& parameter, Value& value, const Tensor& first) {
  const ParameterKind kind = parameter.kind;
  if (value.is_none() || kind == ParameterKind::Int || kind == ParameterKind::Ints ||
      kind == ParameterKind::Float)
    return true;
  if (kind == ParameterKind::Dim) return settle_dim(value, first.rank());
  if (kind == ParameterKind::NewDim) return settle_dim(value, first.rank() + 1);
  if (kind == ParameterKind::Dims) return are_distinct_dims(value.unbox<Ints>(), first.rank());
  if (kind != ParameterKind::Operand && kind != ParameterKind::Number)
    return kind == ParameterKind::InPlace;
  const DTypes dtype = first.type().dtype;
  if (parameter.stored) return dtype.must_be(rules::holders_of(value.scalar(), false, true));
  return dtype.must_be(kInexact) && value.scalar().kind() <= Scalar::Kind::Real;
}

// Programs call `contiguous()` to be safe, and it usually has nothing to do.
bool is_its_own_result(const Arguments& arguments, Results& results) {
  const Tensor& input = arguments[0].tensor();
  if (!arguments[1].is_none() || !is_plain(input.type(), kAll) || !input.is_contiguous()) {
    return false;
  }
  autograd::refresh(input);
  if (input.requires_grad() && !autograd::grad_enabled()) return false;
  results.push_back(input);
  return true;
}

}  // namespace

Shape broadcast_operands(const Arguments& arguments) {
  Shape shape;
  for (const Value& value : arguments) {
    if (value.is_tensor()) shape = rules::broadcast(shape, value.tensor().shape());
  }
  return shape;
}

bool call_plainly(const Operation& operation, Arguments& arguments, Results& results) {
  if (&operation == &ops::contiguous_operation) return is_its_own_result(arguments, results);
  const bool is_view = operation.style == Style::View || operation.regroups;
  if (!operation.run || (!is_view && operation.style != Style::Elementwise)) return false;
  const Output& output = operation.outputs[0];
  if (operation.returns != Returns::Tensor || operation.check || output.dtype ||
      !arguments[0].is_tensor()) {
    return false;
  }
  const Tensor& first = arguments[0].tensor();
  const DTypes dtype = first.type().dtype;
  if (!dtype.must_be(operation.dtypes & kAll)) return false;
  bool alike = output.shape == broadcast_operands, with_gradient = false;
  for (int i = 0; i < arguments.size(); ++i) {
    const Parameter& parameter = operation.parameters[i];
    if (!arguments[i].is_tensor()) {
      if (!settle(parameter, arguments[i], first)) return false;
      continue;
    }
    const Tensor& tensor = arguments[i].tensor();
    if (parameter.kind > ParameterKind::Operand || !parameter.own_dtypes.none() ||
        !is_plain(tensor.type(), dtype)) {
      return false;
    }
    autograd::refresh(tensor);
    with_gradient |= parameter.differentiable && tensor.requires_grad();
    alike = alike && (i == 0 || identical(tensor.shape(), first.shape()));
  }
  if (operation.regroups && (with_gradient || !first.is_contiguous())) return false;

  const Tensor& result = results.emplace_back(new TensorImpl([&] {
    return TensorType{.dtype = dtype, .shape = alike ? first.shape() : output.shape(arguments)};
  }));
  if (!is_view) result.allocate();
  if (operation.regroups) {
    result.attach_contiguous(first->storage, first->offset);
  } else {
    operation.run(arguments, dtype.value(), results);
  }
  if (is_view && operation.parameters[0].differentiable) autograd::link_view(result, first);
  if (with_gradient && autograd::grad_enabled()) record(operation, arguments, results, {true});
  return true;
}

}  // namespace tt
