#include "kernels/cpu/conv/windows.h"

#include <algorithm>
#include <numeric>

namespace tt::cpu {
namespace {

int64 floor_divided(int64 a, int64 b) { return a / b - (a % b < 0); }

}  // namespace

Images::Images(const Tensor& tensor, int spatial_rank)
    : channels(tensor.size(-spatial_rank - 1)),
      channel_stride(tensor.stride(-spatial_rank - 1)),
      sizes{1, 1, 1, 1},
      strides{} {
  for (int i = 1; i <= spatial_rank; ++i) {
    sizes[kAxes - i] = tensor.size(-i);
    strides[kAxes - i] = tensor.stride(-i);
  }
  if (tensor.rank() == spatial_rank + 2) {
    sizes[0] = tensor.size(0);
    strides[0] = tensor.stride(0);
  }
}

WindowPlan::WindowPlan(const Axes& axes, const Images& input, const Images& output, int64 positions,
                       Staging staging)
    : axes_(axes), input_(input), output_(output), tap_offsets_{0}, plane_(1), staging_(staging) {
  // Where vectors do not run along them, rows of which every element is read are staged as they
  // are.
  Axis& row = axes_[kAxes - 1];
  if (staging != Staging::Rows && row.step <= int64(row.taps.size())) std::swap(row.step, spacing_);
  for (int axis = kAxes - 1; axis >= 0; --axis) {
    extents_[axis] = even_block(axes[axis].outputs, most(positions, 1));
    counts_[axis] = blocks_in(axes[axis].outputs, extents_[axis]);
    positions /= extents_[axis];
    std::vector<int64> offsets;
    for (int64 start : lay_out(axis)) {
      for (int64 inner : tap_offsets_) offsets.push_back(start * plane_ + inner);
    }
    tap_offsets_.swap(offsets);
    staged_strides_[axis] = plane_;
    plane_ *= staged_sizes_[axis];
  }
  // Planes a power of two apart would compete for the same few sets of the cache.
  if (plane_ % 32 == 0) plane_ += 16;
}

// Taps of one phase share a run while what they read overlaps. Returns where each tap starts.
std::vector<int64> WindowPlan::lay_out(int axis) {
  const std::vector<Axis::Tap>& taps = axes_[axis].taps;
  const int64 step = axes_[axis].step, extent = span(axis, extents_[axis]);
  const auto place = [&](int64 tap) {
    const int64 shift = taps[tap].shift;
    return std::pair(shift - floor_divided(shift, step) * step, shift);
  };
  std::vector<int64> order(taps.size()), starts(taps.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](int64 a, int64 b) { return place(a) < place(b); });
  std::vector<Run>& runs = runs_[axis];
  int64& size = staged_sizes_[axis] = 0;
  for (int64 tap : order) {
    const int64 shift = taps[tap].shift, apart = runs.empty() ? 0 : shift - runs.back().shift;
    if (runs.empty() || apart % step || apart / step > runs.back().reach + extent) {
      runs.push_back({size, shift, 0});
    }
    Run& run = runs.back();
    run.reach = (shift - run.shift) / step;
    starts[tap] = run.start + run.reach;
    size = starts[tap] + extent;
  }
  return starts;
}

ConvBox WindowPlan::box(int64 index) const {
  ConvBox box;
  for (int axis = kAxes - 1; axis >= 0; --axis) {
    box.origin[axis] = index % counts_[axis] * extents_[axis];
    box.sizes[axis] = least(extents_[axis], axes_[axis].outputs - box.origin[axis]);
    index /= counts_[axis];
  }
  return box;
}

std::vector<int64> WindowPlan::terms(int64 channels) const {
  std::vector<int64> terms(channels * taps());
  for (int64 channel = 0, k = 0; channel < channels; ++channel) {
    for (int64 offset : tap_offsets_) terms[k++] = channel * plane_ + offset;
  }
  return terms;
}

bool WindowPlan::list_inputs(const ConvBox& box, std::vector<Segment>& segments) const {
  bool padded = false;
  SmallVector<Segment, 4> inside[kAxes];
  for (int axis = 0; axis < kAxes; ++axis) {
    const int64 step = axes_[axis].step;
    for (const Run& run : runs_[axis]) {
      const int64 first = (span(axis, box.origin[axis] + 1) - 1) * step + run.shift;
      const int64 length = run.reach + span(axis, box.sizes[axis]);
      const int64 begin = most(-floor_divided(first, step), 0);
      const int64 end = least(floor_divided(input_.sizes[axis] - 1 - first, step) + 1, length);
      padded |= end - begin != length;
      if (begin < end)
        inside[axis].push_back({run.start + begin, first + begin * step, end - begin});
    }
  }
  segments.clear();
  const auto list = [&](const auto& list, int axis, int64 staged, int64 tensor) -> void {
    for (const Segment& run : inside[axis]) {
      for (int64 i = 0; i < (axis == kAxes - 1 ? 1 : run.count); ++i) {
        const int64 to = staged + (run.staged + i) * staged_strides_[axis];
        const int64 from = tensor + (run.tensor + i * axes_[axis].step) * input_.strides[axis];
        Segment* last = segments.empty() ? nullptr : &segments.back();
        if (axis < kAxes - 1) {
          list(list, axis + 1, to, from);
        } else if (last && last->staged + last->count == to &&
                   last->tensor + last->count * input_step() == from) {
          last->count += run.count;
        } else {
          segments.push_back({to, from, run.count});
        }
      }
    }
  };
  list(list, 0, 0, 0);
  return padded;
}

void WindowPlan::list_outputs(const ConvBox& box, int64 longest,
                              std::vector<Segment>& segments) const {
  const auto offset = [&](int axis, int64 i) {
    return (axes_[axis].first_output + (box.origin[axis] + i) * axes_[axis].output_step) *
           output_.strides[axis];
  };
  segments.clear();
  for (int64 n = 0; n < box.sizes[0]; ++n) {
    for (int64 z = 0; z < box.sizes[1]; ++z) {
      for (int64 y = 0; y < box.sizes[2]; ++y) {
        const int64 staged =
            n * staged_strides_[0] + z * staged_strides_[1] + y * staged_strides_[2];
        const int64 tensor = offset(0, n) + offset(1, z) + offset(2, y);
        for (int64 x = 0; x < box.sizes[3]; x += longest) {
          segments.push_back({staged + x, tensor + offset(3, x), least(longest, box.sizes[3] - x)});
        }
      }
    }
  }
}

}  // namespace tt::cpu
