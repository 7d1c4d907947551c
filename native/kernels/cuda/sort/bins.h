#pragma once

#include "core/tensor.h"

namespace tt::cuda {

void search_sorted(const Tensor& result, const Tensor& sorted, const Tensor& values, bool right);
// Weights are added in double precision, in no fixed order.
void count_bins(const Tensor& result, const Tensor& bins, const Tensor& weights);
void find_bins(const Tensor& result, const Tensor& input, const Tensor& edges, bool evenly);

}  // namespace tt::cuda
