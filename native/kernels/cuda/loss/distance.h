#pragma once

#include "core/tensor.h"

namespace tt::cuda {

void distances(const Tensor& result, const Tensor& x1, const Tensor& x2, double p);
void distances_gradient(const Tensor& result, const Tensor& grad, const Tensor& distances,
                        const Tensor& x1, const Tensor& x2, double p);

}  // namespace tt::cuda
