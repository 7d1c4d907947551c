// 3 x 3 convolutions of many float32 channels in 16 multiplications for each 2 x 2 outputs, not 36
// (Winograd's F(2 x 2, 3 x 3)). Its sums cancel only up to rounding, so a weight of zero would not
// hide its input, and what is not finite comes out wrong.
#pragma once

#include "kernels/cpu/conv/correlation.h"

namespace tt::cpu {

enum class Winograd {
  Unsuited,      // by the sizes, or because a filter is partly zero
  PartlyFinite,  // only the finite outputs are right
  Done,
};
Winograd winograd(const Correlation& job, float* result, const float* input,
                  const Weights<float>& weights, const float* bias);

// Here `grad` has the part of the weights. False if it holds a zero, if the sizes do not suit, or
// if the result is not all finite.
bool winograd_with_grad(const Correlation& job, const Tensor& result, const float* input,
                        const float* grad);

}  // namespace tt::cpu
