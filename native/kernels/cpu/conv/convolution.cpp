#include "kernels/cpu/conv/convolution.h"

#include <cmath>
#include <map>
#include <set>

#include "kernels/cpu/conv/correlation.h"
#include "kernels/cpu/conv/planewise.h"
#include "kernels/cpu/reduce/reduce.h"
#include "kernels/cpu/working_copy.h"
#include "rules/reduce/reduce.h"

namespace tt::cpu {
namespace {

constexpr DTypes kLanes = DTypes(DType::Float32) | DType::Float64 | DType::Int64;

DType lane_dtype(const Tensor& tensor) {
  return kInteger.may_be(tensor.dtype()) ? DType::Int64 : computed_dtype(tensor.dtype());
}

// The arguments for each of the four axes. The batch is an axis with a window of one.
struct Geometry {
  Geometry(const Tensor& weight, const Ints& strides, const Ints& paddings, const Ints& dilations)
      : rank(weight.rank() - 2) {
    for (int i = 0, axis = kAxes - rank; i < rank; ++i, ++axis) {
      kernel[axis] = weight.size(2 + i);
      stride[axis] = strides[i];
      padding[axis] = paddings[i];
      dilation[axis] = dilations[i];
    }
  }

  Correlation forward(const Tensor& input, const Tensor& output, int64 groups) const {
    Correlation job{{}, {input, rank}, {output, rank}, groups};
    for (int axis = 0; axis < kAxes; ++axis) {
      job.axes[axis] = {{}, job.output.sizes[axis], stride[axis]};
      for (int64 tap = 0; tap < kernel[axis]; ++tap) {
        job.axes[axis].taps.push_back({tap, tap * dilation[axis] - padding[axis]});
      }
    }
    return job;
  }

  // Transposed, input i adds to output i * stride + tap * dilation - padding. So the outputs of
  // each phase of the stride are an unstrided convolution with some of the taps.
  std::vector<Axis> phases(int axis, int64 size, int64 step) const {
    std::map<int64, Axis> found;
    for (int64 tap = 0; tap < kernel[axis]; ++tap) {
      const int64 reach = tap * dilation[axis] - padding[axis];
      const int64 phase = (reach % step + step) % step;
      if (phase >= size) continue;
      found.try_emplace(phase, Axis{{}, blocks_in(size - phase, step), 1, phase, step})
          .first->second.taps.push_back({tap, (phase - reach) / step});
    }
    std::vector<Axis> phases;
    for (auto& entry : found) phases.push_back(std::move(entry.second));
    return phases;
  }

  int rank;
  PerAxis kernel{1, 1, 1, 1}, stride{1, 1, 1, 1}, padding{}, dilation{1, 1, 1, 1};
};

// Cuts phases into stretches of outputs that have the same taps inside an input of `size`, and
// drops the other taps. Outputs with no tap are left out.
std::vector<Axis> without_padding(const std::vector<Axis>& phases, int64 size) {
  std::vector<Axis> parts;
  for (const Axis& phase : phases) {
    std::set<int64> cuts{phase.outputs};
    for (const Axis::Tap& tap : phase.taps) {
      for (int64 cut : {-tap.shift, size - tap.shift}) {
        if (cut > 0 && cut < phase.outputs) cuts.insert(cut);
      }
    }
    int64 begin = 0;
    for (int64 end : cuts) {
      Axis part{
          {},  end - begin, 1, phase.first_output + begin * phase.output_step, phase.output_step,
          true};
      for (const Axis::Tap& tap : phase.taps) {
        const int64 shift = tap.shift + begin;
        if (shift >= 0 && shift < size) part.taps.push_back({tap.index, shift});
      }
      if (!part.taps.empty()) parts.push_back(std::move(part));
      begin = end;
    }
  }
  return parts;
}

bool is_finite(const Tensor& tensor) {
  if (!kFloating.may_be(tensor.dtype())) return true;
  const Tensor largest = Tensor::empty(Shape(), tensor.dtype(), Device::Cpu);
  vector_norm(largest, tensor, rules::reduced_dims(tensor.rank(), std::nullopt), HUGE_VAL);
  return std::isfinite(Scalar::load(tensor.dtype(), largest.data()).as<double>());
}

void fill_with_bias(const Tensor& result, const Tensor& bias, int spatial_rank) {
  if (!bias) return fill(result, 0);
  Ints sizes(spatial_rank + 1, 1);
  sizes[0] = bias.size(0);
  copy(result, bias.restrided(sizes, Ints(spatial_rank + 1, bias.stride(0))));
}

// A transposed convolution's weight has the input channels first.
template <class T>
Weights<T> weights_for(const Correlation& job, const T* data, const PerAxis& kernel,
                       bool transposed) {
  const int64 inputs = job.inputs_per_group(), outputs = job.outputs_per_group();
  const int64 taps = kernel[1] * kernel[2] * kernel[3];
  Weights<T> weights{data, inputs * outputs * taps, transposed ? taps : inputs * taps,
                     transposed ? outputs * taps : taps, taps};
  for (const Axis::Tap& z : job.axes[1].taps) {
    for (const Axis::Tap& y : job.axes[2].taps) {
      for (const Axis::Tap& x : job.axes[3].taps) {
        weights.picked.push_back((z.index * kernel[2] + y.index) * kernel[3] + x.index);
      }
    }
  }
  return weights;
}

// Transposed with a stride of 2, single channels get all four phases in one pass. False if the job,
// whose axes are not yet set, does not suit that.
template <class T>
bool correlate_spread(const Geometry& geometry, Correlation job, T* result, const T* input,
                      const T* weights, const T* bias) {
  if (geometry.stride != PerAxis{1, 1, 2, 2} || geometry.kernel != PerAxis{1, 1, 3, 3})
    return false;
  for (int axis = 0; axis < kAxes; ++axis) {
    job.axes[axis] = geometry.phases(axis, job.output.sizes[axis], 1)[0];
  }
  if (!Planewise<T>::suits(job)) return false;
  Planewise<T>(job).correlate(result, input, weights_for(job, weights, geometry.kernel, true), bias,
                              true);
  return true;
}

// Calls `body.operator()<T>(result, input, weight, bias)` with all of them in a dtype that has
// tiles, and the last two as pointers to contiguous elements.
template <class Body>
void with_lanes(const Tensor& result, const Tensor& input, const Tensor& weight, const Tensor& bias,
                const Body& body) {
  if (result.numel() == 0) return;
  if (input.numel() == 0) return fill_with_bias(result, bias, weight.rank() - 2);
  const DType dtype = lane_dtype(result);
  const WorkingResult working(result, dtype);
  const Tensor weights = packed(weight, dtype), biases = bias ? packed(bias, dtype) : bias;
  visit<kLanes>(dtype, [&]<class T>() {
    body(working.tensor, in_dtype(input, dtype), weights.data<const T>(),
         bias ? biases.data<const T>() : nullptr);
  });
  working.finish();
}

}  // namespace

void convolution(const Tensor& result, const Tensor& input, const Tensor& weight,
                 const Tensor& bias, const Ints& stride, const Ints& padding, const Ints& dilation,
                 int64 groups) {
  with_lanes(result, input, weight, bias,
             [&]<class T>(const Tensor& to, const Tensor& from, const T* weights, const T* biases) {
               const Geometry geometry(weight, stride, padding, dilation);
               const Correlation job = geometry.forward(from, to, groups);
               correlate(job, to.data<T>(), from.data<T>(),
                         weights_for(job, weights, geometry.kernel, false), biases);
             });
}

void convolution_transposed(const Tensor& result, const Tensor& input, const Tensor& weight,
                            const Tensor& bias, const Ints& stride, const Ints& padding,
                            const Ints& dilation, int64 groups) {
  const Geometry geometry(weight, stride, padding, dilation);
  bool pads = true;
  const auto each_phase = [&]<class T>(const Tensor& to, const Tensor& from, const T* weights,
                                       const T* biases) {
    Correlation job{{}, {from, geometry.rank}, {to, geometry.rank}, groups};
    if constexpr (!is_integer<T>) {
      if (pads &&
          correlate_spread(geometry, job, to.data<T>(), from.data<const T>(), weights, biases))
        return;
    }
    std::vector<Axis> phases[kAxes];
    bool covered = pads;
    int64 count = 1;
    for (int axis = 0; axis < kAxes; ++axis) {
      phases[axis] = geometry.phases(axis, job.output.sizes[axis], geometry.stride[axis]);
      covered &= int64(phases[axis].size()) == least(geometry.stride[axis], job.output.sizes[axis]);
      if (!pads) phases[axis] = without_padding(phases[axis], job.input.sizes[axis]);
      count *= int64(phases[axis].size());
    }
    if (!covered) fill_with_bias(to, bias, geometry.rank);
    for (int64 phase = 0; phase < count; ++phase) {
      for (int64 axis = kAxes - 1, rest = phase; axis >= 0; rest /= int64(phases[axis--].size())) {
        job.axes[axis] = phases[axis][rest % phases[axis].size()];
      }
      correlate(job, to.data<T>(), from.data<T>(), weights_for(job, weights, geometry.kernel, true),
                biases);
    }
  };
  with_lanes(result, input, weight, bias, each_phase);
  // The zeros around the input are no terms of this sum, but a weight that is not finite has made
  // NaN of them. Either tensor shows that it has none, and the smaller does so sooner.
  if (result.numel() == 0 || weight.numel() == 0) return;
  if ((result.numel() < weight.numel() && is_finite(result)) || is_finite(weight)) return;
  pads = false;
  with_lanes(result, input, weight, bias, each_phase);
}

void convolution_weight(const Tensor& result, const Tensor& input, const Tensor& grad,
                        const Ints& stride, const Ints& padding, const Ints& dilation,
                        int64 groups) {
  if (result.numel() == 0 || input.numel() == 0 || grad.numel() == 0) return fill(result, 0);
  const DType dtype = lane_dtype(result);
  const WorkingResult working(result, dtype);
  const Tensor images = in_dtype(input, dtype), grads = packed(grad, dtype);
  const Correlation job =
      Geometry(result, stride, padding, dilation).forward(images, grads, groups);
  visit<kLanes>(dtype, [&]<class T>() {
    correlate_with_grad(job, working.tensor, images.data<T>(), grads.data<T>());
  });
  working.finish();
}

}  // namespace tt::cpu
