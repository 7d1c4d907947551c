#pragma once

#include "kernels/bands.h"

namespace tt::cuda {

void band_sum(const Tensor& result, const Tensor& input, int64 dim, const Band& band);
void band_max(const Tensor& values, const Tensor& indices, const Tensor& input,
              std::vector<Band> bands);

}  // namespace tt::cuda
