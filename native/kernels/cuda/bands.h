#pragma once

#include "kernels/bands.h"

namespace tt::cuda {

void band_sum(const Tensor& result, const Tensor& input, int64 dim, const Band& band);
void band_max(const Tensor& values, const Tensor& indices, const Tensor& input,
              std::vector<Band> bands);
void sum_at_maxima(const Tensor& result, const Tensor& grad, const Tensor& indices, int rank,
                   const Ints& geometry);

}  // namespace tt::cuda
