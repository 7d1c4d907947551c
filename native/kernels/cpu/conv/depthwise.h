// Depthwise convolution: one channel in each group, a SIMD vector of channels at a time.
#pragma once

#include "core/threads.h"
#include "kernels/cpu/conv/correlation.h"
#include "kernels/cpu/partial_sums.h"

namespace tt::cpu {

template <class T>
class Depthwise {
 public:
  // Staging transposes, which is slow unless the neighbours that it reads are next to each other.
  static bool suits(const Correlation& job) {
    return job.groups == job.input.channels && job.groups == job.output.channels &&
           job.groups >= active_microkernels<T>().lanes && job.axes[3].output_step == 1 &&
           (job.input.channel_stride == 1 ||
            (job.input.strides[3] == 1 && job.axes[3].step <= int64(job.axes[3].taps.size())));
  }

  explicit Depthwise(const Correlation& job)
      : job_(job),
        plan_(job.axes, job.input, job.output, 392 / least(job.axes[3].step, 4), Staging::Pixels),
        terms_(plan_.terms(1)) {}

  void correlate(T* result, const T* input, const Weights<T>& weights, const T* bias) const {
    parallel_for(plan_.box_count() * blocks_, grain(1), [&](int64 begin, int64 end) {
      Stage<T> stage(plan_, lanes_);
      const Scratch<T> sums(plan_.most_positions() * lanes_), all((weights.all_taps + 1) * lanes_);
      T* const biases = &all[weights.all_taps * lanes_];
      __builtin_memset(all.data(), 0, (weights.all_taps + 1) * lanes_ * sizeof(T));
      for (int64 task = begin; task < end; ++task) {
        const int64 first = task % blocks_ * lanes_, channels = least(lanes_, job_.groups - first);
        stage.load(task / blocks_, job_.input.channels_from(input, first), channels);
        microkernels_.copy({all.data(), lanes_},
                           {weights.data + first * weights.all_taps, 1, weights.all_taps},
                           weights.all_taps, channels);
        if (bias) __builtin_memcpy(biases, bias + first, channels * sizeof(T));
        steps_.correlate_pixels(sums.data(), stage.pixels(terms_), all.data(),
                                weights.picked.data(), biases);
        for (const Segment& stretch : stage.stretches()) {
          microkernels_.copy(job_.output.channels_from(result + stretch.tensor, first),
                             {&sums[stretch.staged * lanes_], 1, lanes_}, channels, stretch.count);
        }
      }
    });
  }

  void correlate_with_grad(const Tensor& result, const T* input, const T* grad) const {
    const int64 boxes = plan_.box_count(), slices = slices_for(boxes, blocks_), taps = plan_.taps();
    const PartialSums partial(result, slices);
    parallel_for(slices * blocks_, grain(boxes / slices), [&](int64 begin, int64 end) {
      Stage<T> stage(plan_, lanes_);
      const Scratch<T> grads(plan_.most_positions() * lanes_), sums(taps * lanes_);
      __builtin_memset(grads.data(), 0, plan_.most_positions() * lanes_ * sizeof(T));
      for (int64 task = begin; task < end; ++task) {
        const int64 slice = task / blocks_, first = task % blocks_ * lanes_;
        const int64 channels = least(lanes_, job_.groups - first);
        __builtin_memset(sums.data(), 0, taps * lanes_ * sizeof(T));
        for (int64 box = boxes * slice / slices; box < boxes * (slice + 1) / slices; ++box) {
          stage.load(box, job_.input.channels_from(input, first), channels);
          for (const Segment& stretch : stage.stretches()) {
            microkernels_.copy({&grads[stretch.staged * lanes_], lanes_},
                               job_.output.channels_from(grad + stretch.tensor, first).transposed(),
                               stretch.count, channels);
          }
          steps_.accumulate_pixels(sums.data(), stage.pixels(terms_), grads.data());
        }
        microkernels_.copy({partial.slice<T>(slice) + first * taps, taps}, {sums.data(), 1, lanes_},
                           channels, taps);
      }
    });
    partial.add_up();
  }

 private:
  Grain grain(int64 boxes) const {
    return grain_for(plan_.most_positions() * least(boxes, 1 << 16) *
                     least(plan_.taps() + 8, 1 << 16));
  }

  const Microkernels<T>& microkernels_ = active_microkernels<T>();
  const WindowMicrokernels<T>& steps_ = TT_ACTIVE(window_microkernels<T>());
  const Correlation& job_;
  const int64 lanes_ = microkernels_.lanes, blocks_ = blocks_in(job_.groups, lanes_);
  const WindowPlan plan_;
  const std::vector<int64> terms_;
};

}  // namespace tt::cpu
