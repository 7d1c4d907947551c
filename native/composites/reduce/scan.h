// Gradients of running totals, and differences. Gradients are exact at zeros, to any order.
#pragma once

#include "composites/reduce/reduce.h"

namespace tt::ops {

Results recurrence_gradients(const Tensor& grad, const Tensor& result, const Tensor& factors,
                             int64 dim, bool reverse);
Tensor running_product_gradient(const Tensor& grad, const Tensor& input, const Tensor& result,
                                int64 dim);
Tensor product_gradient(const Tensor& grad, const Tensor& input, const MaybeDims& dims);
Tensor running_log_sum_exp_gradient(const Tensor& grad, const Tensor& input, const Tensor& result,
                                    int64 dim);

Tensor differences(const Tensor& input, int64 times, int64 dim, const Tensor& prepend,
                   const Tensor& append);

}  // namespace tt::ops
