#include "kernels/cpu/conv/correlation.h"

#include <cmath>

#include "core/threads.h"
#include "kernels/cpu/conv/depthwise.h"
#include "kernels/cpu/conv/planewise.h"
#include "kernels/cpu/conv/winograd.h"
#include "kernels/cpu/copy.h"
#include "kernels/cpu/partial_sums.h"

namespace tt::cpu {
namespace {

// Enough to make loading a block of weights worthwhile, and few enough to stay in the cache.
constexpr int64 kPositionsPerBox = 256;

// Vectors run across output channels, unless there are so few that image rows fill them better.
bool along_rows(const Correlation& job, int64 lanes) {
  const int64 channels = job.outputs_per_group(), width = job.axes[3].outputs;
  return 4 * channels < 3 * lanes && width >= channels;
}

WindowPlan plan_for(const Correlation& job, bool by_vectors, int64 channels) {
  const int64 positions = by_vectors ? most(4096 / channels, kPositionsPerBox) : kPositionsPerBox;
  return {job.axes, job.input, job.output, positions, by_vectors ? Staging::Rows : Staging::Planes};
}

Grain grain_for_products(int64 positions, int64 channels, int64 depth) {
  return grain_for(positions * least(channels, 1 << 16) * least(depth + 16, 1 << 16) / 16);
}

template <class T>
void correlate_along_rows(const Correlation& job, T* result, const T* input,
                          const Weights<T>& weights, const T* bias) {
  const int64 inputs = job.inputs_per_group(), outputs = job.outputs_per_group();
  const WindowPlan plan = plan_for(job, true, inputs);
  const std::vector<int64> terms = plan.terms(inputs);
  const int64 depth = int64(terms.size());
  std::vector<int64> places;
  for (int64 i = 0; i < inputs; ++i) {
    for (int64 tap : weights.picked) places.push_back(i * weights.input_stride + tap);
  }
  const Grain grain = grain_for_products(plan.most_positions() + 64, outputs + 3, depth);
  parallel_for(plan.box_count() * job.groups, grain, [&](int64 begin, int64 end) {
    Stage<T> stage(plan, inputs);
    for (int64 task = begin; task < end; ++task) {
      const int64 group = task % job.groups, first = group * outputs;
      stage.load(task / job.groups, job.input.channels_from(input, group * inputs), inputs);
      TT_ACTIVE(window_microkernels<T>())
          .correlate(job.output.channels_from(result, first), stage.windows(terms, depth),
                     {weights.data + group * weights.group_stride, weights.output_stride},
                     places.data(), bias ? bias + first : nullptr, outputs);
    }
  });
}

// Each box is a product of its windows (positions x depth) and the weights (depth x channels).
template <class T>
void correlate_across_channels(const Correlation& job, T* result, const T* input,
                               const Weights<T>& weights, const T* bias) {
  const Microkernels<T>& microkernels = active_microkernels<T>();
  const int64 inputs = job.inputs_per_group(), outputs = job.outputs_per_group();
  const WindowPlan plan = plan_for(job, false, inputs);
  const std::vector<int64> terms = plan.terms(inputs);
  const int64 depth = int64(terms.size()), taps = plan.taps();
  const int64 depth_block = even_block(inputs, most(2560 / sizeof(T) / taps, 1)) * taps;
  const int64 panels = blocks_in(outputs, microkernels.width),
              panel_size = depth * microkernels.width;
  const auto pack = [&](T* to, int64 group, int64 panel, int64 k, int64 deep) {
    const int64 channel = panel * microkernels.width;
    weights.pack(to, group, channel, least(microkernels.width, outputs - channel), k / taps,
                 deep / taps);
  };

  // A lone box packs each block of weights just before its only use.
  const bool shares_weights = plan.box_count() > 1;
  const Scratch<T> shared(shares_weights ? job.groups * panels * panel_size : 1);
  if (shares_weights) {
    parallel_for(job.groups * panels, grain_for(panel_size / 2), [&](int64 begin, int64 end) {
      for (int64 i = begin; i < end; ++i) {
        pack(&shared[i * panel_size], i / panels, i % panels, 0, depth);
      }
    });
  }

  // Panels are handed out in bunches, each of which stages the box anew.
  const int64 boxes = plan.box_count() * job.groups, threads = thread_count();
  const int64 bunches = least(boxes >= 4 * threads ? 1 : blocks_in(2 * threads, boxes), panels);
  const Grain grain = grain_for_products(plan.most_positions() + 8, outputs / bunches, depth);
  parallel_for(boxes * bunches, grain, [&](int64 begin, int64 end) {
    Stage<T> stage(plan, inputs);
    const Scratch<T> sums(plan.most_positions() * microkernels.width);
    const Scratch<T> own(shares_weights ? 1 : depth_block * microkernels.width);
    const Matrix<T> c{sums.data(), microkernels.width};
    for (int64 task = begin; task < end; ++task) {
      const int64 bunch = task % bunches, group = task / bunches % job.groups;
      if (task == begin || bunch == 0) {
        stage.load(task / bunches / job.groups, job.input.channels_from(input, group * inputs),
                   inputs);
      }
      const int64 rows = int64(stage.positions().size());
      for (int64 panel = panels * bunch / bunches; panel < panels * (bunch + 1) / bunches;
           ++panel) {
        const int64 channel = group * outputs + panel * microkernels.width;
        const int64 columns = least(microkernels.width, outputs - panel * microkernels.width);
        for (int64 k = 0; k < depth; k += depth_block) {
          const int64 deep = least(depth_block, depth - k);
          if (!shares_weights) pack(own.data(), group, panel, k, deep);
          const Matrix<const T> start{bias ? bias + channel : nullptr, 0};
          microkernels.multiply_packed(
              {rows, columns, deep, {stage.data()}, {}, c, k ? c : start},
              shares_weights
                  ? &shared[(group * panels + panel) * panel_size + k * microkernels.width]
                  : own.data(),
              {stage.positions().data(), &terms[k]});
        }
        for (const Segment& stretch : stage.stretches()) {
          microkernels.copy({result + channel * job.output.channel_stride + stretch.tensor,
                             job.output.channel_stride, plan.output_step()},
                            c.from(stretch.staged, 0).transposed(), columns, stretch.count);
        }
      }
    }
  });
}

// Adds one box's product of windows (depth x positions) and grad (positions x channels) to `sums`,
// which holds one panel of channels after the other.
template <class T>
void add_box(T* sums, bool is_first, const Stage<T>& stage, const int64* terms, int64 depth,
             Matrix<const T> grad, int64 channels, T* panel) {
  const Microkernels<T>& microkernels = active_microkernels<T>();
  for (int64 channel = 0; channel < channels; channel += microkernels.width) {
    const int64 columns = least(microkernels.width, channels - channel);
    for (const Segment& stretch : stage.stretches()) {
      microkernels.pack(panel + stretch.staged * microkernels.width,
                        grad.from(channel, stretch.tensor).transposed(), stretch.count, columns);
    }
    const Matrix<T> c{sums + channel * depth, microkernels.width};
    microkernels.multiply_packed({depth,
                                  columns,
                                  int64(stage.positions().size()),
                                  {stage.data()},
                                  {},
                                  c,
                                  is_first ? Matrix<T>{} : c},
                                 panel, {terms, stage.positions().data()});
  }
}

// Whether each image is a matrix of channels x positions, which the weights multiply as it lies.
// With few positions, vectors are better filled with channels.
bool is_plain_product(const Correlation& job) {
  int64 positions = 1;
  for (int axis = kAxes - 1; axis >= 0; --axis) {
    const Axis& along = job.axes[axis];
    const int64 size = job.input.sizes[axis];
    if (along.taps.size() != 1 || along.taps[0].shift != 0 || along.step != 1 ||
        along.output_step != 1 || along.outputs != size || job.output.sizes[axis] != size) {
      return false;
    }
    if (axis == 0) break;
    if (size > 1 && job.input.strides[axis] != positions) return false;
    positions *= size;
  }
  return job.groups == 1 && positions >= 192;
}

template <class T>
void correlate_as_product(const Correlation& job, T* result, const T* input,
                          const Weights<T>& weights, const T* bias) {
  const int64 images = job.output.sizes[0], channels = job.output.channels;
  const int64 positions = job.output.numel() / (images * channels);
  Product<T> product{
      channels,
      positions,
      job.input.channels,
      {weights.data + weights.picked[0], weights.output_stride, weights.input_stride},
      {input, job.input.channel_stride},
      {result, positions}};
  if (bias) {
    parallel_for(images * channels, grain_for(positions / 2), [&](int64 row, int64 end) {
      for (; row < end; ++row)
        std::fill_n(result + row * positions, positions, bias[row % channels]);
    });
    product.addend = product.c;
  }
  gemm(product, {{images}, {0}, {job.input.strides[0]}});
}

template <class T>
void correlate_directly(const Correlation& job, T* result, const T* input,
                        const Weights<T>& weights, const T* bias) {
  if constexpr (!is_integer<T>) {
    if (Planewise<T>::suits(job)) return Planewise<T>(job).correlate(result, input, weights, bias);
  }
  if (Depthwise<T>::suits(job)) return Depthwise<T>(job).correlate(result, input, weights, bias);
  if (is_plain_product(job)) return correlate_as_product(job, result, input, weights, bias);
  // For short sums, transposing the result costs more than it saves.
  const int64 lanes = active_microkernels<T>().lanes;
  const bool by_vectors =
      along_rows(job, lanes) || (job.inputs_per_group() * weights.picked.size() <= 12 &&
                                 4 * job.axes[3].outputs >= 3 * lanes);
  (by_vectors ? correlate_along_rows<T> : correlate_across_channels<T>)(job, result, input, weights,
                                                                        bias);
}

}  // namespace

template <class T>
void correlate(const Correlation& job, T* result, const T* input, const Weights<T>& weights,
               const T* bias) {
  Winograd outcome = Winograd::Unsuited;
  if constexpr (is_same<T, float>) outcome = winograd(job, result, input, weights, bias);
  if (outcome == Winograd::Done) return;
  if (outcome == Winograd::Unsuited) return correlate_directly(job, result, input, weights, bias);
  // The finite outputs are kept, or their rounding would depend on an input outside their window.
  const std::vector<T> kept(result, result + job.output.numel());
  correlate_directly(job, result, input, weights, bias);
  for (int64 i = 0; i < job.output.numel(); ++i) {
    if (std::isfinite(kept[i])) result[i] = kept[i];
  }
}

template <class T>
void correlate_with_grad(const Correlation& job, const Tensor& result, const T* input,
                         const T* grad) {
  if constexpr (is_same<T, float>) {
    if (winograd_with_grad(job, result, input, grad)) return;
  }
  if constexpr (!is_integer<T>) {
    if (Planewise<T>::suits(job)) return Planewise<T>(job).correlate_with_grad(result, input, grad);
  }
  if (Depthwise<T>::suits(job)) return Depthwise<T>(job).correlate_with_grad(result, input, grad);
  const Microkernels<T>& microkernels = active_microkernels<T>();
  const bool by_vectors = along_rows(job, microkernels.lanes);
  const int64 inputs = job.inputs_per_group(), outputs = job.outputs_per_group();
  const int64 taps = result.numel() / (job.output.channels * inputs), depth = inputs * taps;
  const int64 input_block = even_block(inputs, most(576 / taps, 1));
  const int64 output_block = even_block(outputs, 128, microkernels.width);
  const int64 input_blocks = blocks_in(inputs, input_block);
  const int64 blocks_per_group = input_blocks * blocks_in(outputs, output_block);
  const int64 blocks = job.groups * blocks_per_group;
  const WindowPlan plan = plan_for(job, by_vectors, input_block);
  const std::vector<int64> terms = plan.terms(input_block);

  const int64 boxes = plan.box_count(), slices = slices_for(boxes, blocks);
  const PartialSums partial(result, slices);
  if (by_vectors) fill(partial.all(), 0);
  const Grain grain =
      grain_for_products(plan.most_positions() * least(boxes / slices, 1 << 16) + 64,
                         least(output_block, outputs + 3), input_block * taps);
  parallel_for(slices * blocks, grain, [&](int64 begin, int64 end) {
    Stage<T> stage(plan, input_block);
    const Scratch<T> sums(by_vectors ? 1 : input_block * taps * output_block);
    const Scratch<T> panel(by_vectors ? 1 : plan.most_positions() * microkernels.width);
    const auto visit_block = [&](int64 task, int64 box_begin, int64 box_end) {
      const int64 slice = task / blocks, group = task % blocks / blocks_per_group;
      const int64 from = task % input_blocks * input_block;
      const int64 to = task % blocks_per_group / input_blocks * output_block;
      const int64 staged = least(input_block, inputs - from), deep = staged * taps;
      const int64 channels = least(output_block, outputs - to), first = boxes * slice / slices;
      const Matrix<T> target{partial.slice<T>(slice) + (group * outputs + to) * depth + from * taps,
                             depth};
      const Matrix<const T> grads = job.output.channels_from(grad, group * outputs + to);
      for (int64 box = most(box_begin, first); box < least(box_end, boxes * (slice + 1) / slices);
           ++box) {
        stage.load(box, job.input.channels_from(input, group * inputs + from), staged);
        if (by_vectors) {
          TT_ACTIVE(window_microkernels<T>())
              .accumulate(target, stage.windows(terms, deep), grads, channels);
        } else {
          add_box(sums.data(), box == first, stage, terms.data(), deep, grads, channels,
                  panel.data());
        }
      }
      for (int64 c = 0; c < channels && !by_vectors; c += microkernels.width) {
        microkernels.copy(target.from(c, 0), {&sums[c * deep], 1, microkernels.width},
                          least(microkernels.width, channels - c), deep);
      }
    };
    if (!by_vectors) {
      for (int64 task = begin; task < end; ++task) visit_block(task, 0, boxes);
      return;
    }
    // Small groups take little longer than describing a box, so each box serves all of them.
    for (int64 slice = begin / blocks; slice * blocks < end; ++slice) {
      for (int64 box = boxes * slice / slices; box < boxes * (slice + 1) / slices; ++box) {
        for (int64 task = most(begin, slice * blocks); task < least(end, (slice + 1) * blocks);
             ++task) {
          visit_block(task, box, box + 1);
        }
      }
    }
  });
  partial.add_up();
}

#define TT_INSTANTIATE(T)                                                                 \
  template void correlate(const Correlation&, T*, const T*, const Weights<T>&, const T*); \
  template void correlate_with_grad(const Correlation&, const Tensor&, const T*, const T*);
TT_INSTANTIATE(float)
TT_INSTANTIATE(double)
TT_INSTANTIATE(int64)

}  // namespace tt::cpu
