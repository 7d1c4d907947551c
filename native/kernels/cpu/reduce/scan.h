// Running totals along one dim. They accumulate in double.
#pragma once

#include "core/tensor.h"

namespace tt::cpu {

void running_sum(const Tensor& result, const Tensor& input, int64 dim, bool reverse);
void running_product(const Tensor& result, const Tensor& input, int64 dim);
void running_log_sum_exp(const Tensor& result, const Tensor& input, int64 dim);
// The last position of the extreme so far, or of a NaN.
void running_extreme_position(const Tensor& result, const Tensor& input, int64 dim, bool largest);
// result[i] = terms[i] + factors[i] * result[i - 1], or in reverse its transpose:
// result[i] = terms[i] + factors[i + 1] * result[i + 1]. factors[0] is not read.
void recurrence(const Tensor& result, const Tensor& terms, const Tensor& factors, int64 dim,
                bool reverse);

}  // namespace tt::cpu
