#include "composites/normalise.h"

#include "composites/convert.h"
#include "composites/losses.h"
#include "composites/operators.h"
#include "composites/reduce.h"
#include "composites/softmax.h"
#include "core/modes.h"
#include "generated/arithmetic.h"
#include "generated/convert.h"
#include "generated/exponential.h"
#include "generated/moments.h"
#include "generated/normalise.h"
#include "generated/reduce.h"
#include "generated/reshape.h"
#include "rules/dtypes.h"
#include "rules/reduce.h"

namespace tt::ops {
namespace {

Tensor shaped(const Tensor& parameter, const Ints& sizes) {
  return parameter ? reshape(widened(parameter), sizes) : parameter;
}

Tensor sum_over(const Tensor& input, const Ints& dims) {
  return dims.empty() ? input : sum(input, dims, true);
}

Tensor standardised(const Tensor& input, const Moments& of_input, const Tensor& weight,
                    const Tensor& bias, double eps) {
  const Tensor scale = times_if_given(rsqrt(of_input.variance + eps), weight);
  return scaled_difference(input, of_input.mean, scale, bias ? Operand(bias) : Operand(0));
}

// Whether a parameter of this shape has one value along dim `from_end`.
bool is_constant_along(const Shape& parameter, int64 from_end) {
  return -from_end > parameter.size() || parameter[parameter.size() + from_end].size.is(1);
}

void move_towards(const Tensor& running, const Tensor& found, double momentum) {
  const Tensor by_channel = reshape(mean(found, Ints{0}), running.sizes());
  copy_(running, widened(running) * (1 - momentum) + by_channel * momentum);
}

}  // namespace

Tensor normalised_last_dims(const Tensor& input, int count, const Tensor& weight,
                            const Tensor& bias, std::optional<double> eps, bool centered) {
  const bool is_double = rules::real_of(input.dtype()).must_be(DType::Float64);
  const double least = eps.value_or(is_double ? 0x1p-52 : 0x1p-23);
  if (kComplex.may_be(input.dtype())) {
    Ints dims;
    for (int i = 1; i <= count; ++i) dims.push_back(-i);
    return times_if_given(input * rsqrt(mean(input * input, dims, true) + least), weight);
  }
  if (count == 1) return normalise_rows(input, weight, bias, least, centered);
  const auto merged = [&](const Tensor& tensor) {
    return tensor ? flatten(tensor, -count) : tensor;
  };
  return reshape(normalise_rows(merged(input), merged(weight), merged(bias), least, centered),
                 input.sizes());
}

Results normalise_rows_gradients(const Tensor& grad, const Tensor& input, const Tensor& weight,
                                 double eps, bool centered) {
  if (!modes.grad_enabled) return normalise_rows_backward(grad, input, weight, eps, centered);
  const auto average = [](const Tensor& tensor) { return mean(tensor, Ints{-1}, true); };
  const auto center = [&](const Tensor& tensor) {
    return centered ? tensor - average(tensor) : tensor;
  };
  const Tensor x = center(widened(input)), g = widened(grad);
  const Tensor inverse_deviation = rsqrt(average(x * x) + eps), normal = x * inverse_deviation;
  const Tensor weighted = weight ? g * widened(weight) : g;
  return {(center(weighted) - normal * average(weighted * normal)) * inverse_deviation, g * normal,
          g};
}

Results standardised_with_moments(const Tensor& input, const Tensor& weight, const Tensor& bias,
                                  const Ints& dims, double eps) {
  const Results found = moments(input, dims);
  return {standardised(input, {found[0], found[1]}, weight, bias, eps), found[0], found[1]};
}

Results standardise_gradients(const Tensor& grad, const Tensor& input, const Tensor& weight,
                              const Shape& bias, Moments saved, const Ints& dims, double eps) {
  if (input.numel() == 0) return {grad, grad, grad};
  if (modes.grad_enabled) saved = {var(input, dims, false, true), mean(input, dims, true)};
  // Summing first over the dims that the parameters lack leaves little for the other steps.
  Ints first, rest;
  for (int64 dim : dims) {
    const int64 from_end = dim - input.rank();
    const bool lacked = is_constant_along(bias, from_end) &&
                        (!weight || is_constant_along(weight.shape(), from_end));
    (lacked ? first : rest).push_back(dim);
  }
  const Tensor inverse_deviation = rsqrt(saved.variance + eps);
  const Tensor of_bias = sum_over(grad, first);
  const Tensor of_weight =
      sum_over(scaled_difference(input, saved.mean, grad, 0), first) * inverse_deviation;
  const Tensor per_element = inverse_deviation / -rules::reduced_count(input.shape(), dims);
  const Tensor level = sum_over(times_if_given(of_bias, weight), rest) * per_element;
  const Tensor slope = sum_over(times_if_given(of_weight, weight), rest) * per_element;
  const Tensor indirect = scaled_difference(input, saved.mean, slope * inverse_deviation, level);
  const Tensor scale = times_if_given(inverse_deviation, weight);
  return {modes.grad_enabled ? addcmul(indirect, grad, scale) : addcmul_(indirect, grad, scale),
          of_weight, of_bias};
}

Tensor normalised_channels(const Tensor& input, const Tensor& weight, const Tensor& bias,
                           const RunningMoments& running, double eps, Statistics source) {
  require_constant(running.mean, "running_mean");
  require_constant(running.variance, "running_var");
  Ints sizes(input.rank() - 1, 1);
  sizes[0] = input.size(1);
  const Tensor x = widened(input), scales = shaped(weight, sizes), shifts = shaped(bias, sizes);
  if (source == Statistics::Running) {
    // The gradient must not see what later training does to the running mean.
    const Tensor center = modes.grad_enabled ? clone(running.mean) : running.mean;
    const Moments fixed{shaped(running.variance, sizes), shaped(center, sizes)};
    return converted(standardised(x, fixed, scales, shifts, eps), input.type());
  }
  Ints dims = rules::reduced_dims(input.rank(), std::nullopt);
  dims.erase(1);
  if (source == Statistics::OfInstance) dims.erase(0);
  const Results found = standardise(x, scales, shifts, dims, eps);
  if (running.mean && input.numel() > 0) {
    const ModeScope scope({.grad_enabled = false, .names_ignored = true});
    const double count = rules::reduced_count(input.shape(), dims);
    // If the second cannot be written, that must show before the first has changed.
    copy_(running.variance, running.variance);
    move_towards(running.mean, found[2], running.momentum);
    move_towards(running.variance, found[1] * (count / (count - 1)), running.momentum);
  }
  return converted(found[0], input.type());
}

Tensor normalised_groups(const Tensor& input, int64 groups, const Tensor& weight,
                         const Tensor& bias, double eps) {
  const int64 members = input.size(1) / groups;
  int64 places = 1;
  for (int dim = 2; dim < input.rank(); ++dim) places *= input.size(dim);
  const Ints sizes{groups, members, 1};
  const Tensor x = reshape(widened(input), {input.size(0), groups, members, places});
  const Results found = standardise(x, shaped(weight, sizes), shaped(bias, sizes), {2, 3}, eps);
  return converted(reshape(found[0], input.sizes()), input.type());
}

}  // namespace tt::ops
