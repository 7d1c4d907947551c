#include "composites/conv/pooling.h"

#include <cmath>

#include "composites/creation/convert.h"
#include "composites/operators.h"
#include "composites/shape/view.h"
#include "core/modes.h"
#include "generated/conv/pooling.h"
#include "generated/creation/convert.h"
#include "generated/creation/creation.h"
#include "generated/creation/ranges.h"
#include "generated/index/index.h"
#include "generated/pointwise/arithmetic.h"
#include "generated/pointwise/choose.h"
#include "generated/pointwise/compare.h"
#include "generated/pointwise/exponential.h"
#include "generated/pointwise/rounding.h"
#include "generated/random/random.h"
#include "generated/reduce/moments.h"
#include "generated/reduce/reduce.h"
#include "generated/shape/reshape.h"
#include "generated/shape/view.h"

namespace tt::ops {
namespace {

// `tensor` with its pooled dims flattened into one.
Tensor planes_of(const Tensor& tensor, int rank) { return flatten(tensor, -rank, -1); }

Ints window_of(const Ints& geometry, int number) {
  if (geometry.empty()) return {};
  return Ints(&geometry[4 * number], &geometry[4 * number] + 4);
}

// How many of `inputs` elements each window covers; as one number if that is the same for all.
Operand window_counts(int64 inputs, int64 outputs, Ints window, bool count_padding,
                      const Tensor& like) {
  if (window.empty()) {
    if (inputs % outputs == 0) return inputs / outputs;
  } else {
    if (count_padding) inputs += 2 * std::exchange(window[2], 0);
    if (window[2] == 0 && (outputs - 1) * window[1] + window[0] <= inputs) return window[0];
  }
  const Tensor ones =
      constant({.device = like.device(), .dtype = like.dtype(), .shape = {Dim(inputs)}}, true);
  return window_sum(ones, 0, outputs, window, false);
}

// The first input of each window along one dim, for each plane. `offsets` lie in [0, 1).
Tensor fractional_starts(const Tensor& offsets, int64 inputs, int64 outputs, int64 kernel) {
  const double spacing = outputs > 1 ? double(inputs - kernel) / double(outputs - 1) : 0;
  const Tensor steps = arange(outputs, {}, offsets.dtype(), {}, offsets.device());
  const Tensor starts =
      to((steps + offsets) * spacing, DType::Int64) - to(offsets * spacing, DType::Int64);
  fill_(select(starts, -1, -1), inputs - kernel);
  return starts;
}

// float64 where the largest element's power is near the ends of float32's range.
DType dtype_for_powers(const Tensor& input, double order) {
  const DType dtype = computed_dtype(input.dtype());
  if (dtype != DType::Float32 || input.numel() == 0 || input.device() == Device::Meta) return dtype;
  // Looking at the elements would make the host wait for a GPU.
  if (is_cuda(input.device())) return DType::Float64;
  const double largest = item(norm(input.without_history(), HUGE_VAL)).as<double>();
  return largest > 0 && std::abs(order * std::log2(largest)) > 80 ? DType::Float64 : dtype;
}

}  // namespace

Ints window_geometry(int rank, const Ints& kernel, const std::optional<Ints>& stride,
                     const Ints& padding, const Ints& dilation) {
  Ints geometry;
  for (int i = 0; i < rank; ++i) {
    for (const Ints* given :
         {&kernel, stride && !stride->empty() ? &*stride : &kernel, &padding, &dilation}) {
      geometry.push_back((*given)[given->size() == 1 ? 0 : i]);
    }
  }
  return geometry;
}

Tensor widened_for_pooling(const Tensor& input) {
  return to(input, kInteger.may_be(input.dtype()) ? DType::Int64 : computed_dtype(input.dtype()));
}

Tensor pooled_max(const Tensor& input, int rank, const Ints& geometry, const TensorType& type) {
  if (input.requires_grad() && modes.grad_enabled) {
    return pooled_max_with_indices(input, rank, geometry, type)[0];
  }
  return converted(window_max(widened_for_pooling(input), last_sizes(type.shape, rank), geometry),
                   type);
}

Results pooled_max_with_indices(const Tensor& input, int rank, const Ints& geometry,
                                const TensorType& type) {
  Results found = window_argmax(widened_for_pooling(input), last_sizes(type.shape, rank), geometry);
  found[0] = converted(found[0], type);
  return found;
}

Tensor at_maxima(const Tensor& tensor, const Tensor& indices, int rank) {
  return reshape(gather(planes_of(tensor, rank), -1, planes_of(indices, rank)), indices.sizes());
}

Ints last_sizes(const Shape& shape, int rank) {
  return sizes_of(Shape(shape.end() - rank, shape.end()));
}

Tensor unpooled_max(const Tensor& input, const Tensor& indices, int rank, const TensorType& type) {
  const Tensor planes = planes_of(zeros_of(type), rank).without_history();
  scatter_(planes, -1, planes_of(indices, rank), planes_of(input, rank));
  return view(planes, sizes_of(type.shape));
}

// Each plane has its own windows, so they are gathered side by side and then pooled as usual.
Results fractional_max(const Tensor& input, int rank, const Ints& kernel, const Tensor& samples,
                       Generator* generator, const TensorType& type) {
  const Ints geometry = window_geometry(rank, kernel, std::nullopt);
  Ints sizes = sizes_of(Shape(input.shape().begin(), input.shape().end() - rank));
  sizes.push_back(rank);
  const Tensor drawn =
      samples ? narrow(samples.without_history(), 0, 0, sizes.size() > 2 ? sizes[0] : 1)
              : rand(sizes, generator, {}, input.dtype(), {}, input.device());
  const Tensor offsets = widened_for_pooling(reshape(drawn, sizes));
  sizes.pop_back();
  Tensor positions =
      constant({.device = input.device(), .dtype = DType::Int64, .shape = shape_of(sizes)}, false);
  for (int i = 0; i < rank; ++i) {
    const int64 inputs = input.size(i - rank), width = geometry[4 * i];
    const int64 outputs = type.shape[input.rank() - rank + i].size.word();
    // PyTorch's samples for two dims start with the last.
    const Tensor own = narrow(offsets, -1, rank == 2 ? 1 - i : i, 1);
    const Tensor taps = unsqueeze(fractional_starts(own, inputs, outputs, width), -1) +
                        arange(width, {}, {}, {}, input.device());
    Ints spread = sizes;
    spread.resize(sizes.size() + i, 1);
    spread.push_back(outputs * width);
    positions = unsqueeze(positions * inputs, -1) + view(taps, spread);
  }
  const Tensor flat = planes_of(positions, rank);
  const Tensor patches = view(gather(planes_of(input, rank), -1, flat), positions.sizes());
  const Results found = pooled_max_with_indices(patches, rank, geometry, type);
  return {found[0], view(gather(flat, -1, planes_of(found[1], rank)), found[1].sizes())};
}

Tensor pooled_mean(const Tensor& input, int rank, const Ints& geometry, bool count_include_pad,
                   std::optional<int64> divisor, const TensorType& type) {
  require(divisor != 0, ErrorKind::Value, "divisor_override must not be zero");
  const Ints outputs = last_sizes(type.shape, rank);
  Tensor sums = widened_for_pooling(input);
  if (geometry.empty() && outputs == Ints(rank, 1)) {
    const Ints all{-3, -2, -1};
    return converted(mean(sums, Ints(all.end() - rank, all.end()), true), type);
  }
  // Outer dims go first: their sums are vector code, and leave less for the last.
  for (int i = 0; i < rank; ++i) {
    sums = window_sum(sums, i - rank, outputs[i], window_of(geometry, i), false);
  }
  if (sums.numel() == 0) return converted(sums, type);
  Tensor counts = as_tensor_like(divisor.value_or(1), sums);
  for (int i = 0; i < rank && !divisor; ++i) {
    counts = unsqueeze(counts, -1) * window_counts(input.size(i - rank), outputs[i],
                                                   window_of(geometry, i), count_include_pad, sums);
  }
  return converted(kInteger.may_be(sums.dtype()) ? div_trunc(sums, counts, "trunc") : sums / counts,
                   type);
}

Tensor pooled_norm(const Tensor& input, int rank, double order, const Ints& geometry,
                   const TensorType& type) {
  require(order != 0, ErrorKind::Value, "norm_type must not be zero");
  if (std::isinf(order)) {
    if (order > 0) return pooled_max(abs(input), rank, geometry, type);
    return -pooled_max(-abs(input), rank, geometry, type);
  }
  TensorType wide = type;
  wide.dtype = dtype_for_powers(input, order);
  double volume = 1;
  for (int i = 0; i < rank; ++i) volume *= double(geometry[4 * i]);
  const Tensor means = pooled_mean(pow(to(input, wide.dtype.value()), order), rank, geometry, true,
                                   std::nullopt, wide);
  // Where the sum is zero the root's derivative is infinite, so the gradient is set to zero there.
  return converted(pow(masked_fill(means, eq(means, 0), 0) * volume, 1 / order), type);
}

}  // namespace tt::ops
