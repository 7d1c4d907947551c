#include "composites/norm/normalise.h"

#include <cmath>
#include <utility>

#include "composites/creation/convert.h"
#include "composites/loss/losses.h"
#include "composites/norm/softmax.h"
#include "composites/operators.h"
#include "composites/reduce/reduce.h"
#include "core/modes.h"
#include "generated/creation/convert.h"
#include "generated/norm/normalise.h"
#include "generated/pointwise/arithmetic.h"
#include "generated/pointwise/exponential.h"
#include "generated/reduce/moments.h"
#include "generated/reduce/reduce.h"
#include "generated/shape/reshape.h"
#include "generated/shape/view.h"
#include "rules/dtypes.h"
#include "rules/reduce/reduce.h"

namespace tt::ops {
namespace {

Tensor shaped(const Tensor& parameter, const Ints& sizes) {
  if (!parameter) return parameter;
  const Tensor wide = widened(parameter);
  // In inference, dispatching these views would take longer than the layer's small kernels.
  if (modes.grad_enabled || !wide.is_contiguous()) return reshape(wide, sizes);
  return wide.restrided(sizes, contiguous_strides(shape_of(sizes)));
}

Tensor sum_over(const Tensor& input, const Ints& dims) {
  return dims.empty() ? input : sum(input, dims, true);
}

Operand or_zero(const Tensor& bias) { return bias ? Operand(bias) : Operand(0); }

// Of operations that can be differentiated again. The input is first brought to a deviation of
// about 1 by constants, which change no derivative and keep its squares in range.
Results spelled_out_gradients(const Tensor& g, const Tensor& x, const Tensor& weight,
                              const Ints& dims, double eps, bool centered) {
  const auto average = [&](const Tensor& tensor) { return mean(tensor, dims, true); };
  const auto center = [&](const Tensor& tensor) {
    return centered ? tensor - average(tensor) : tensor;
  };
  const Tensor fixed = x.without_history();
  const Results found = centered
                            ? moments(fixed, dims)
                            : Results{norm(fixed / std::sqrt(rules::reduced_count(x.shape(), dims)),
                                           2.0, dims, true)};
  const Tensor unit = inverted_deviation(found[0], eps);
  const Tensor z = centered ? center((x * 0.5 - found[1] * 0.5) * unit * 2) : x * unit;
  const Tensor rest = rsqrt(average(z * z) + unit * eps * unit), normal = z * rest;
  const Tensor weighted = times_if_given(g, weight);
  return {(center(weighted) - normal * average(weighted * normal)) * rest * unit, g * normal, g};
}

// Whether a parameter of this shape has one value along dim `from_end`.
bool is_constant_along(const Shape& parameter, int64 from_end) {
  return -from_end > parameter.size() || parameter[parameter.size() + from_end].size.is(1);
}

// The sums over `dims` of `grad` times the standardised input, and of `grad`.
Results parameter_sums(const Tensor& grad, const Tensor& input, const Tensor& mean,
                       const Tensor& scale, const Ints& dims) {
  Ints planes = input.sizes();
  int64 plane = 1;
  Ints across = dims;
  for (int last = input.rank() - 1; !across.empty() && across.back() == last; --last) {
    plane *= std::exchange(planes[last], 1);
    across.pop_back();
  }
  if (plane < 8 || input.device() != Device::Cpu) {
    return {sum_over(standardised_times(input, mean, scale, grad), dims), sum_over(grad, dims)};
  }
  const Results sums =
      standardised_plane_sums(input, expand(mean, planes), expand(scale, planes), grad);
  return {sum_over(sums[0], across), sum_over(sums[1], across)};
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
    // A constant that changes no derivative keeps the squares in range.
    const Tensor largest = norm(input.without_history(), HUGE_VAL, dims, true);
    const Tensor unit = to(inverted_deviation(largest, least), input.dtype()), z = input * unit;
    return times_if_given(z * rsqrt(mean(z * z, dims, true) + unit * least * unit), weight);
  }
  if ((weight && weight.dtype() != input.dtype()) || (bias && bias.dtype() != input.dtype())) {
    const auto wide = [](const Tensor& tensor) { return tensor ? widened(tensor) : tensor; };
    return converted(
        normalised_last_dims(wide(input), count, wide(weight), wide(bias), least, centered),
        input.type());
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
  return spelled_out_gradients(widened(grad), widened(input), weight ? widened(weight) : weight,
                               {input.rank() - 1}, eps, centered);
}

Results standardised_with_moments(const Tensor& input, const Tensor& weight, const Tensor& bias,
                                  const Ints& dims, double eps) {
  const Results found = moments(input, dims);
  const Tensor scale = times_if_given(inverted_deviation(found[0], eps), weight);
  return {standardised_plus(input, found[1], scale, or_zero(bias)), found[0], found[1]};
}

Results standardise_gradients(const Tensor& grad, const Tensor& input, const Tensor& weight,
                              const Shape& bias, Moments saved, const Ints& dims, double eps) {
  if (input.numel() == 0) return {grad, grad, grad};
  if (modes.grad_enabled) return spelled_out_gradients(grad, input, weight, dims, eps, true);
  // Summing first over the dims that the parameters lack leaves little for the other steps.
  Ints first, rest;
  for (int64 dim : dims) {
    const int64 from_end = dim - input.rank();
    const bool lacked = is_constant_along(bias, from_end) &&
                        (!weight || is_constant_along(weight.shape(), from_end));
    (lacked ? first : rest).push_back(dim);
  }
  const Tensor inverse_deviation = inverted_deviation(saved.deviation, eps);
  const Results sums = parameter_sums(grad, input, saved.mean, inverse_deviation, first);
  const Tensor &of_weight = sums[0], &of_bias = sums[1];
  const Tensor per_element = inverse_deviation / -rules::reduced_count(input.shape(), dims);
  const Tensor level = sum_over(times_if_given(of_bias, weight), rest) * per_element;
  const Tensor slope = sum_over(times_if_given(of_weight, weight), rest) * per_element;
  const Tensor gain = times_if_given(inverse_deviation, weight);
  return {through_standardised(input, saved.mean, inverse_deviation, grad, gain, level, slope),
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
    const Tensor variance = shaped(running.variance, sizes);
    // One call in place of three, where no gradient is needed.
    const Tensor scale = !modes.grad_enabled && scales
                             ? running_scale(variance, scales, eps)
                             : times_if_given(rsqrt(variance + eps), scales);
    return converted(scaled_difference(x, shaped(center, sizes), scale, or_zero(shifts)),
                     input.type());
  }
  Ints dims = rules::reduced_dims(input.rank(), std::nullopt);
  dims.erase(1);
  if (source == Statistics::OfInstance) dims.erase(0);
  const Results found = standardise(x, scales, shifts, dims, eps);
  if (running.mean && input.numel() > 0) {
    const ModeScope scope(Modes::internal(false));
    const double count = rules::reduced_count(input.shape(), dims);
    // If the second cannot be written, that must show before the first has changed.
    copy_(running.variance, running.variance);
    move_towards(running.mean, found[2], running.momentum);
    move_towards(running.variance, found[1] * found[1] * (count / (count - 1)), running.momentum);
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
