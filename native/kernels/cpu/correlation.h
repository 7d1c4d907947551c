// The work of every convolution: sums of weights times windows, and their gradient by the weights.
// For float, double and int64.
#pragma once

#include "kernels/cpu/windows.h"

namespace tt::cpu {

// No size is zero, every axis has a tap, and the output is contiguous.
struct Correlation {
  Axes axes;
  Images input, output;
  int64 groups;

  int64 inputs_per_group() const { return input.channels / groups; }
  int64 outputs_per_group() const { return output.channels / groups; }
};

// `weights` is contiguous: output channels, input channels of the group, taps. `bias` may be null.
template <class T>
void correlate(const Correlation& job, T* result, const T* input, const T* weights, const T* bias);

// `result` is laid out like those weights, and `grad` like that result.
template <class T>
void correlate_with_grad(const Correlation& job, const Tensor& result, const T* input,
                         const T* grad);

}  // namespace tt::cpu
