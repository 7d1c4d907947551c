#pragma once

#include "kernels/window_table.h"

namespace tt::cpu {

// Along `dim`, the weighted sum of each window. For float32, float64, and with no weights int64.
void sum_of_windows(const Tensor& result, const Tensor& input, int64 dim,
                    const WindowTable& window_table);

}  // namespace tt::cpu
