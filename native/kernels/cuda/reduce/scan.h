#pragma once

#include "core/tensor.h"

namespace tt::cuda {

void running_sum(const Tensor& result, const Tensor& input, int64 dim, bool reverse);
void running_product(const Tensor& result, const Tensor& input, int64 dim);
void running_log_sum_exp(const Tensor& result, const Tensor& input, int64 dim);
void running_extreme_position(const Tensor& result, const Tensor& input, int64 dim, bool largest);
void recurrence(const Tensor& result, const Tensor& terms, const Tensor& factors, int64 dim,
                bool reverse);

}  // namespace tt::cuda
