// The reductions besides `sum`. `result` and `dims` are as `reduce` takes them.
#pragma once

#include "core/tensor.h"

namespace tt::cpu {

void sum_without_nan(const Tensor& result, const Tensor& input, const Ints& dims);
void mean(const Tensor& result, const Tensor& input, const Ints& dims);
void product(const Tensor& result, const Tensor& input, const Ints& dims);
void extreme(const Tensor& result, const Tensor& input, const Ints& dims, bool largest);
// The first position of the extreme, or of a NaN.
void extreme_position(const Tensor& result, const Tensor& input, int64 dim, bool largest);
// Whether every element is not zero, or any.
void truth(const Tensor& result, const Tensor& input, const Ints& dims, bool every);
void nonzero_count(const Tensor& result, const Tensor& input, const Ints& dims);
void log_sum_exp(const Tensor& result, const Tensor& input, const Ints& dims);
void vector_norm(const Tensor& result, const Tensor& input, const Ints& dims, double order);
// `mean` has the input's computed dtype. With `root`, the standard deviation.
void moments(const Tensor& variance, const Tensor& mean, const Tensor& input, const Ints& dims,
             double correction, bool root);
void variance(const Tensor& result, const Tensor& input, const Ints& dims, double correction,
              bool root);

}  // namespace tt::cpu
