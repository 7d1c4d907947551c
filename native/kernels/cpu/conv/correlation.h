// The work of every convolution: sums of weights times windows, and their gradient by the weights.
// For float, double and int64.
#pragma once

#include "kernels/cpu/conv/windows.h"

namespace tt::cpu {

// No size is zero, every axis has a tap, and the output is contiguous.
struct Correlation {
  Axes axes;
  Images input, output;
  int64 groups;

  int64 inputs_per_group() const { return input.channels / groups; }
  int64 outputs_per_group() const { return output.channels / groups; }
};

// The weight of (group, output channel, input channel, tap). Each pair of channels has `all_taps`
// contiguous weights, of which the job uses those `picked`.
template <class T>
struct Weights {
  const T* data;
  int64 group_stride, output_stride, input_stride, all_taps;
  std::vector<int64> picked;

  // One panel, with a row for each input channel and picked tap.
  void pack(T* panel, int64 group, int64 output, int64 outputs, int64 input, int64 inputs) const {
    const Microkernels<T>& microkernels = active_microkernels<T>();
    const T* first = data + group * group_stride + output * output_stride + input * input_stride;
    const int64 taps = int64(picked.size());
    if (all_taps == 1)
      return microkernels.pack(panel, {first, input_stride, output_stride}, inputs, outputs);
    if (taps == all_taps && input_stride == taps) {
      return microkernels.pack(panel, {first, 1, output_stride}, inputs * taps, outputs);
    }
    // Transposing all taps is quicker than gathering each, unless few of them are picked.
    if (8 * taps < all_taps) {
      for (int64 row = 0; row < inputs * taps; ++row) {
        const T* from = first + row / taps * input_stride + picked[row % taps];
        microkernels.pack(panel + row * microkernels.width, {from, 0, output_stride}, 1, outputs);
      }
      return;
    }
    Buffer<T> buffer;
    for (int64 i = 0; i < inputs; ++i, panel += taps * microkernels.width) {
      T* all = taps == all_taps ? panel : buffer.at_least(all_taps * microkernels.width);
      microkernels.pack(all, {first + i * input_stride, 1, output_stride}, all_taps, outputs);
      for (int64 tap = 0; all != panel && tap < taps; ++tap) {
        microkernels.pack(panel + tap * microkernels.width,
                          {all + picked[tap] * microkernels.width}, 1, outputs);
      }
    }
  }
};

// `bias` may be null.
template <class T>
void correlate(const Correlation& job, T* result, const T* input, const Weights<T>& weights,
               const T* bias);

// `result` is contiguous (output channels, input channels of a group, taps), and `grad` is laid out
// like the result above.
template <class T>
void correlate_with_grad(const Correlation& job, const Tensor& result, const T* input,
                         const T* grad);

}  // namespace tt::cpu
