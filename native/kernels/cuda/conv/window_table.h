#pragma once

#include "kernels/window_table.h"

namespace tt::cuda {

void sum_of_windows(const Tensor& result, const Tensor& input, int64 dim,
                    const WindowTable& window_table);
void max_of_windows(const Tensor& values, const Tensor& indices, const Tensor& input,
                    std::vector<WindowTable> window_tables);
void sum_at_maxima(const Tensor& result, const Tensor& grad, const Tensor& indices, int rank,
                   const Ints& geometry);

}  // namespace tt::cuda
