// Where the windows of a convolution lie.
//
// Outputs are taken a box at a time. The input that a box needs is staged: copied with its padding
// and sorted by phase of the stride, so that for every tap, neighbouring outputs read neighbouring
// elements. Overlapping windows share their staged elements, so no im2col matrix is built (an
// implicit GEMM).
#pragma once

#include <array>
#include <vector>

#include "core/interruption.h"
#include "core/tensor.h"
#include "kernels/cpu/conv/window_microkernel.h"
#include "kernels/cpu/gemm/gemm.h"

namespace tt::cpu {

// Images, depth, height and width.
inline constexpr int kAxes = 4;
using PerAxis = std::array<int64, kAxes>;

// A tensor of images, with a size of 1 for the axes that it lacks.
struct Images {
  Images(const Tensor& tensor, int spatial_rank);
  template <class T>
  Matrix<T> channels_from(T* data, int64 channel) const {
    return {data + channel * channel_stride, channel_stride};
  }
  int64 numel() const { return channels * sizes[0] * sizes[1] * sizes[2] * sizes[3]; }

  int64 channels, channel_stride;
  PerAxis sizes, strides;
};

// Through each tap, output o reads the input at o * step + shift, or zero if there is none.
struct Axis {
  struct Tap {
    int64 index, shift;
  };
  std::vector<Tap> taps;
  int64 outputs;
  int64 step = 1;
  // Output o lies at first_output + o * output_step.
  int64 first_output = 0, output_step = 1;
  bool is_part = false;  // whether other jobs fill the rest of its phase

  // As in a plain 3 x 3 layer or its transpose, with the outputs side by side.
  bool has_three_adjacent_taps() const {
    if (taps.size() != 3 || output_step != 1 || is_part) return false;
    const int64 span = taps[2].shift - taps[0].shift;
    return span == 2 || span == -2;
  }
  // For such an axis: whether the taps run backwards, as when transposed, and the least shift.
  bool is_flipped() const { return taps[1].shift < taps[0].shift; }
  int64 corner() const { return taps[1].shift - 1; }
};
using Axes = std::array<Axis, kAxes>;

struct ConvBox {
  PerAxis origin, sizes;
  int64 positions() const { return sizes[0] * sizes[1] * sizes[2] * sizes[3]; }
};

enum class Staging {
  Rows,    // a plane per channel, with the outputs listed a vector at a time
  Planes,  // the same, with the outputs listed one by one
  Pixels,  // a vector of channels per position, with the outputs listed one by one
};

class WindowPlan {
 public:
  // Boxes hold up to about `positions` outputs.
  WindowPlan(const Axes& axes, const Images& input, const Images& output, int64 positions,
             Staging staging);

  Staging staging() const { return staging_; }
  // Between the staged positions of neighbouring outputs in a row.
  int64 spacing() const { return spacing_; }
  int64 box_count() const { return counts_[0] * counts_[1] * counts_[2] * counts_[3]; }
  ConvBox box(int64 index) const;
  int64 most_positions() const { return ConvBox{{}, extents_}.positions(); }
  // The elements staged for each channel.
  int64 plane() const { return plane_; }
  int64 taps() const { return int64(tap_offsets_.size()); }
  // The staged offset of each tap of each of so many channels.
  std::vector<int64> terms(int64 channels) const;

  // What to copy. Returns whether the box also reads padding.
  bool list_inputs(const ConvBox& box, std::vector<Segment>& segments) const;
  int64 input_step() const { return axes_[3].step * input_.strides[3]; }
  // The rows of the box, cut to at most `longest`.
  void list_outputs(const ConvBox& box, int64 longest, std::vector<Segment>& segments) const;
  int64 output_step() const { return axes_[3].output_step; }

 private:
  // Staged positions from `start` on hold what outputs 0 to reach + (box's size) - 1 would read
  // through a tap with this shift.
  struct Run {
    int64 start, shift, reach;
  };
  std::vector<int64> lay_out(int axis);
  // The staged positions that so many outputs cover through one tap.
  int64 span(int axis, int64 outputs) const {
    return axis == kAxes - 1 ? (outputs - 1) * spacing_ + 1 : outputs;
  }

  Axes axes_;
  Images input_, output_;
  PerAxis extents_, counts_, staged_sizes_, staged_strides_;
  std::array<std::vector<Run>, kAxes> runs_;
  std::vector<int64> tap_offsets_;
  int64 plane_;
  Staging staging_;
  int64 spacing_ = 1;
};

// One thread's staged input, and the tables of the box that it holds.
template <class T>
class Stage {
 public:
  Stage(const WindowPlan& plan, int64 channels)
      : plan_(plan),
        size_(channels * plan.plane() + kAlignment),
        staged_(size_),
        staging_(plan.staging()) {
    if (staging_ != Staging::Planes) clear();  // spare lanes are read too
  }

  // Each row of `input` is a channel.
  void load(int64 box_index, Matrix<const T> input, int64 channels) {
    if (box_index != box_index_) describe(box_index);
    if (staging_ == Staging::Pixels) {
      const Microkernels<T>& microkernels = active_microkernels<T>();
      // Transposing reads many short streams, which are slow to come from memory unless asked for
      // in order.
      for (int64 channel = 0; channel < channels && plan_.input_step() == 1; ++channel) {
        for (const Segment& row : inputs_) {
          for (int64 i = 0; i < row.count; i += kAlignment / sizeof(T)) {
            __builtin_prefetch(&input(channel, 0) + row.tensor + i, 0, 2);
          }
        }
      }
      for (const Segment& row : inputs_) {
        microkernels.copy({&staged_[row.staged * microkernels.lanes], microkernels.lanes},
                          {input.data + row.tensor, plan_.input_step(), input.row_stride},
                          row.count, channels);
      }
      return;
    }
    TT_ACTIVE(window_microkernels<T>())
        .stage({staged_.data(), plan_.plane()}, input, channels,
               {inputs_.data(), int64(inputs_.size()), plan_.input_step()});
  }

  const T* data() const { return staged_.data(); }
  Windows<T> windows(const std::vector<int64>& terms, int64 depth) const {
    return {data(),
            terms.data(),
            depth,
            {outputs_.data(), int64(outputs_.size()), plan_.output_step()}};
  }
  Pixels<T> pixels(const std::vector<int64>& terms) const {
    return {data(), terms.data(), int64(terms.size()), positions_.data(), int64(positions_.size())};
  }
  // The staged offset of each output.
  const std::vector<int64>& positions() const { return positions_; }
  // Here `staged` counts outputs, as an index of `positions`.
  const std::vector<Segment>& stretches() const { return stretches_; }

 private:
  void clear() { __builtin_memset(staged_.data(), 0, size_ * sizeof(T)); }

  void describe(int64 box_index) {
    stop_if_interrupted();
    box_index_ = box_index;
    const ConvBox box = plan_.box(box_index);
    if (plan_.list_inputs(box, inputs_)) clear();
    plan_.list_outputs(
        box, staging_ == Staging::Rows ? active_microkernels<T>().lanes : box.sizes[3], outputs_);
    if (staging_ == Staging::Rows) return;
    positions_.resize(box.positions());
    stretches_.clear();
    int64 done = 0;
    for (const Segment& row : outputs_) {
      Segment* last = done ? &stretches_.back() : nullptr;
      if (last && last->tensor + last->count * plan_.output_step() == row.tensor) {
        last->count += row.count;
      } else {
        stretches_.push_back({done, row.tensor, row.count});
      }
      for (int64 i = 0; i < row.count; ++i) positions_[done++] = row.staged + i * plan_.spacing();
    }
  }

  const WindowPlan& plan_;
  int64 size_;
  Scratch<T> staged_;
  Staging staging_;
  int64 box_index_ = -1;
  std::vector<Segment> inputs_, outputs_, stretches_;
  std::vector<int64> positions_;
};

}  // namespace tt::cpu
