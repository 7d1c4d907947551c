// Finding the bin of each value, and counting the values in each bin.
#pragma once

#include "core/tensor.h"

namespace tt::cpu {

// `sorted` is one row, or has a row for each row of `values` along the last dim.
void search_sorted(const Tensor& result, const Tensor& sorted, const Tensor& values, bool right);

// Adds each weight, or 1 with no weights, to the bin that `bins` gives; one out of range is
// dropped.
void count_bins(const Tensor& result, const Tensor& bins, const Tensor& weights);

// The bin of each value among rising `edges`, or -1. The last bin includes its right edge. With
// `evenly`, only the outer edges are read and the bin is worked out by proportion.
void find_bins(const Tensor& result, const Tensor& input, const Tensor& edges, bool evenly);

}  // namespace tt::cpu
