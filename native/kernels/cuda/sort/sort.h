#pragma once

#include "core/tensor.h"

namespace tt::cuda {

void sorted_positions(const Tensor& result, const Tensor& input, int64 dim, bool descending);
void ranked_position(const Tensor& result, const Tensor& input, int64 dim, int64 rank);
void median_position(const Tensor& result, const Tensor& input, int64 dim, bool skip_nan);
void mode_position(const Tensor& result, const Tensor& input, int64 dim);
void sorted_row_positions(const Tensor& result, const Tensor& input);
void is_in(const Tensor& result, const Tensor& elements, const Tensor& candidates, bool invert);

// A `SortEntry` for each of `rows` by `length` keys of `words` uint64 each, of which the first
// `wanted` of each row are in order. `keys` is contiguous.
Tensor sorted_entries(const Tensor& keys, int64 rows, int64 length, int64 wanted, int64 words = 1);

}  // namespace tt::cuda
