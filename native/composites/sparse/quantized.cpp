#include "composites/sparse/quantized.h"

#include <cmath>

#include "composites/creation/convert.h"
#include "composites/operators.h"
#include "composites/sparse/sparse.h"
#include "core/deferral.h"
#include "generated/creation/convert.h"
#include "generated/pointwise/arithmetic.h"
#include "generated/pointwise/choose.h"
#include "generated/reduce/reduce.h"
#include "generated/shape/reshape.h"
#include "generated/sparse/quantized.h"
#include "rules/sparse/sparse.h"

namespace tt::ops {
namespace {

// Checked copies of the scales and zero points, for integers on the device of `like`.
Components parameters(const Tensor& like, const Tensor& scales, const Tensor& zero_points,
                      std::optional<int64> axis, DType dtype) {
  const Device device = axis ? like.device() : Device::Cpu;
  const Components components{.scales = cast_copy(scales, device, DType::Float64),
                              .zero_points = cast_copy(zero_points, device, DType::Int64),
                              .axis = axis};
  if (scales.numel() > 0 && device != Device::Meta) {
    for (const auto extreme : {amin, amax}) {
      const auto of = [&](const Tensor& all) { return item(extreme(all, {}, false)); };
      const int64 zero_point = std::max(of(components.zero_points).as<int64>(), Size::kLowest);
      rules::require_quantization(of(components.scales).as<double>(), zero_point, dtype);
    }
  }
  return components;
}

// Scales or zero points, ready to meet `like`.
Tensor spread(const Tensor& parameter, const Components& components, const Tensor& like) {
  Ints sizes(like.rank(), 1);
  if (components.axis) sizes[*components.axis] = parameter.numel();
  return converted(reshape(parameter, sizes), like.type());
}

// A lone parameter on the CPU becomes a number, which a fused pass keeps in a register.
Operand as_operand(const Tensor& parameter) {
  return parameter.numel() == 1 && parameter.device() == Device::Cpu ? Operand(item(parameter))
                                                                     : Operand(parameter);
}

// `body()`, with its pointwise kernels run in one pass, as under `tt.fuse`.
template <class Body>
Tensor in_one_pass(const Body& body) {
  using recorder::Mode;
  if (recorder::mode != Mode::Off) return body();
  Tensor result;
  {
    struct Fusing {
      Fusing() { recorder::mode = Mode::Fuse; }
      ~Fusing() { recorder::mode = Mode::Off; }
    } scope;
    result = body();
  }
  run_deferred_kernels();
  return result;
}

// Ties fall as in PyTorch on x86, which multiplies by the float32 reciprocal and adds the zero
// point before it rounds. With one scale and eight bits it fuses the two.
Tensor quantized_with(const Tensor& input, Components components, DType dtype) {
  const bool fused = !components.axis && dtype != DType::QInt32;
  const Operand inverse = as_operand(reciprocal(spread(components.scales, components, input)));
  const Operand zero_point = as_operand(spread(components.zero_points, components, input));
  components.values = in_one_pass([&] {
    const auto [least, most] = rules::quantized_range(dtype);
    Tensor wide = nearest_step(input, inverse, zero_point, fused, least, most);
    // float32 cannot hold the largest qint32.
    if (dtype == DType::QInt32) wide = clamp_(to(wide, DType::Float64), least, most);
    return to(wide, rules::stored_integers(dtype).value());
  });
  return from_components(input.shape(), dtype, components);
}

}  // namespace

Tensor quantized_alike(const Tensor& input, double scale, int64 zero_point, DType dtype) {
  return quantized_with(input,
                        {.scales = host_number(scale, DType::Float64),
                         .zero_points = host_number(zero_point, DType::Int64)},
                        dtype);
}

Tensor quantized_by_channel(const Tensor& input, const Tensor& scales, const Tensor& zero_points,
                            int64 axis, DType dtype) {
  return quantized_with(input, parameters(input, scales, zero_points, axis, dtype), dtype);
}

Tensor quantized_from(const Tensor& integers, const Tensor& scales, const Tensor& zero_points,
                      std::optional<int64> axis, DType dtype) {
  Components components = parameters(integers, scales, zero_points, axis, dtype);
  components.values = kept_as_part(integers);
  return from_components(integers.shape(), dtype, components);
}

Tensor dequantized(const Tensor& input) {
  const Components components = components_of(input);
  return in_one_pass([&] {
    // PyTorch keeps the scales of channels in float64.
    const Tensor wide = to(components.values, components.axis ? DType::Float64 : DType::Float32);
    const Tensor steps = sub(wide, as_operand(spread(components.zero_points, components, wide)));
    return to(mul(steps, as_operand(spread(components.scales, components, wide))), DType::Float32);
  });
}

Tensor quantized_copy(const Tensor& input, const TensorType& type) {
  Components components = components_of(input);
  const auto move = [&](Tensor& part) {
    part = converted(part, {.device = type.device, .dtype = part.dtype()});
  };
  move(components.values);
  if (components.axis) move(components.scales), move(components.zero_points);
  return from_components(input.shape(), input.dtype(), components);
}

Components quantization_of(const Tensor& input) { return components_of(input); }

Components quantization_of(const Tensor& input, bool per_channel) {
  const Components components = components_of(input);
  require(components.axis.has_value() == per_channel, ErrorKind::Value,
          per_channel ? "the tensor has one scale; use q_scale() and q_zero_point()"
                      : "the tensor has a scale for each channel; use q_per_channel_scales() and "
                        "q_per_channel_zero_points()");
  return components;
}

}  // namespace tt::ops
