// Ordering along one dim. These give positions; gathering gives the values and their gradient.
// NaN is the largest value, and equal values keep their order.
#pragma once

#include "core/tensor.h"

namespace tt::cpu {

// The first `result.size(dim)` positions of each sorted row.
void sorted_positions(const Tensor& result, const Tensor& input, int64 dim, bool descending);
// Each row in rising order, for when neither positions nor a gradient are wanted.
void sorted_values(const Tensor& result, const Tensor& input, int64 dim);
bool can_sort_values(DType dtype);

// These have a result whose `dim` has size 1. `rank` counts from 0.
void ranked_position(const Tensor& result, const Tensor& input, int64 dim, int64 rank);
// The lower of two middle values. Unless NaN is skipped, the first NaN wins.
void median_position(const Tensor& result, const Tensor& input, int64 dim, bool skip_nan);
// The last position of the smallest among the most frequent values.
void mode_position(const Tensor& result, const Tensor& input, int64 dim);

// The positions of a matrix's rows in dictionary order.
void sorted_row_positions(const Tensor& result, const Tensor& input);

}  // namespace tt::cpu
