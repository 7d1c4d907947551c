#pragma once

#include "kernels/window_table.h"

namespace tt::cpu {

// The largest element of each window over the last 1 to 3 dims, and unless `indices` is absent, its
// position in its flattened plane: the first of equals, or the last NaN. For float32, float64 and
// int64.
void max_of_windows(const Tensor& values, const Tensor& indices, const Tensor& input,
                    std::vector<WindowTable> window_tables);
// The gradient of that: adds each element of `grad` at its position, among zeros.
void sum_at_maxima(const Tensor& result, const Tensor& grad, const Tensor& indices, int rank,
                   const Ints& geometry);

}  // namespace tt::cpu
