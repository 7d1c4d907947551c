// 3 x 3 convolutions with one input channel in each group: depthwise layers, and first layers on
// grey images. With nine products per output, packing the input costs more than it saves. For float
// and double.
#pragma once

#include <numeric>

#include "core/threads.h"
#include "kernels/cpu/conv/correlation.h"
#include "kernels/cpu/conv/plane_microkernel.h"
#include "kernels/cpu/partial_sums.h"

namespace tt::cpu {

template <class T>
class Planewise {
 public:
  static bool suits(const Correlation& job) {
    const Axis &down = job.axes[2], &across = job.axes[3];
    return job.inputs_per_group() == 1 && job.input.strides[3] == 1 && job.input.sizes[1] == 1 &&
           job.output.sizes[1] == 1 && job.axes[1].taps.size() == 1 &&
           job.axes[1].taps[0].shift == 0 && down.has_three_adjacent_taps() &&
           across.has_three_adjacent_taps() && down.step == across.step && across.step <= 2 &&
           2 * (across.outputs + 1) >= active_microkernels<T>().lanes;
  }

  explicit Planewise(const Correlation& job) : job_(job) {}

  // If `spread`, the job's shifts count places in an input with a zero after each row and column.
  void correlate(T* result, const T* input, const Weights<T>& weights, const T* bias,
                 bool spread = false) const {
    const auto correlate_plane = spread ? steps_.correlate_spread : steps_.correlate;
    const bool flipped = job_.axes[3].is_flipped();
    const Scratch<T> taps(channels_ * kPlaneTaps);
    for (int64 channel = 0; channel < channels_; ++channel) {
      const T* own = weights.data + channel / per_group_ * weights.group_stride +
                     channel % per_group_ * weights.output_stride;
      for (int k = 0; k < kPlaneTaps; ++k) {
        taps[channel * kPlaneTaps + k] = own[weights.picked[flipped ? kPlaneTaps - 1 - k : k]];
      }
    }
    parallel_for(bands_ * channels_, grain(1), [&](int64 begin, int64 end) {
      for_each_plane(begin, end, input,
                     [&](int64 channel, int64 offset, const PlaneWindows<T>& windows) {
                       correlate_plane(result + offset, windows, &taps[channel * kPlaneTaps],
                                       bias ? bias[channel] : T(0));
                     });
    });
  }

  void correlate_with_grad(const Tensor& result, const T* input, const T* grad) const {
    constexpr int64 kBlock = 16;
    const int64 blocks = blocks_in(channels_, kBlock), lanes = active_microkernels<T>().lanes;
    // Short slices keep each chain of additions short.
    const int64 slices = most(slices_for(bands_, blocks), bands_ / 64);
    const PartialSums partial(result, slices);
    const int64 planes = least(kBlock, channels_) * (bands_ / slices);
    parallel_for(slices * blocks, grain(planes), [&](int64 begin, int64 end) {
      const Scratch<T> sums(kBlock * kPlaneTaps * lanes);
      for (int64 task = begin; task < end; ++task) {
        const int64 slice = task / blocks, first = task % blocks * kBlock;
        const int64 count = least(kBlock, channels_ - first);
        __builtin_memset(sums.data(), 0, count * kPlaneTaps * lanes * sizeof(T));
        for (int64 band = bands_ * slice / slices; band < bands_ * (slice + 1) / slices; ++band) {
          for_each_plane(band * channels_ + first, band * channels_ + first + count, input,
                         [&](int64 channel, int64 offset, const PlaneWindows<T>& windows) {
                           steps_.accumulate(&sums[(channel - first) * kPlaneTaps * lanes], windows,
                                             grad + offset);
                         });
        }
        T* const to = partial.slice<T>(slice) + first * kPlaneTaps;
        for (int64 i = 0; i < count * kPlaneTaps; ++i) {
          to[i] = std::reduce(&sums[i * lanes], &sums[i * lanes] + lanes);
        }
      }
    });
    partial.add_up();
  }

 private:
  // Calls `body(output channel, offset in the output, windows)`. The items run through the channels
  // of one band of rows, then the bands of an image, then the images.
  template <class Body>
  void for_each_plane(int64 begin, int64 end, const T* input, const Body& body) const {
    const Images &from = job_.input, &to = job_.output;
    const Axis &down = job_.axes[2], &across = job_.axes[3];
    for (int64 band = begin / channels_; band * channels_ < end; ++band) {
      const int64 image = band / bands_per_image_, row = band % bands_per_image_ * band_rows_;
      const int64 first = most(begin - band * channels_, 0);
      PlaneWindows<T> windows{
          .data = input + image * from.strides[0] + first / per_group_ * from.channel_stride,
          .height = from.sizes[2],
          .width = from.sizes[3],
          .row_stride = from.strides[2],
          .top = down.corner() + row * down.step,
          .left = across.corner(),
          .step = across.step,
          .rows = least(band_rows_, down.outputs - row),
          .columns = across.outputs};
      const int64 offset = image * to.strides[0] + row * across.outputs;
      for (int64 channel = first, member = first % per_group_;
           channel < least(end - band * channels_, channels_); ++channel) {
        body(channel, offset + channel * to.channel_stride, windows);
        if (++member == per_group_) member = 0, windows.data += from.channel_stride;
      }
    }
  }

  Grain grain(int64 planes) const {
    return grain_for(least(planes, 1 << 16) * (band_rows_ * job_.axes[3].outputs + 64) / 2);
  }

  const PlaneMicrokernels<T>& steps_ = TT_ACTIVE(plane_microkernels<T>());
  const Correlation& job_;
  const int64 channels_ = job_.output.channels, per_group_ = job_.outputs_per_group();
  // A band stays in the first-level cache from one strip of columns to the next.
  const int64 band_rows_ = even_block(job_.axes[2].outputs, most(2048 / job_.axes[3].outputs, 8));
  const int64 bands_per_image_ = blocks_in(job_.axes[2].outputs, band_rows_);
  const int64 bands_ = job_.axes[0].outputs * bands_per_image_;
};

}  // namespace tt::cpu
