// 3 x 3 convolutions of many float32 channels in 16 multiplications for each 2 x 2 outputs, not 36
// (Winograd's F(2 x 2, 3 x 3)). Its sums cancel, so it is wrong for infinities: both functions give
// false if their result is not all finite, or if the job does not suit them.
#pragma once

#include "kernels/cpu/correlation.h"

namespace tt::cpu {

bool winograd(const Correlation& job, float* result, const float* input,
              const Weights<float>& weights, const float* bias);
bool winograd_with_grad(const Correlation& job, const Tensor& result, const float* input,
                        const float* grad);

}  // namespace tt::cpu
