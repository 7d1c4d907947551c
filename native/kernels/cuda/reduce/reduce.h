// As on the CPU. The order of a sum depends only on the shapes, the strides and the GPU's size.
#pragma once

#include "core/tensor.h"

namespace tt::cuda {

void sum(const Tensor& result, const Tensor& input, const Ints& dims);
void sum_without_nan(const Tensor& result, const Tensor& input, const Ints& dims);
void mean(const Tensor& result, const Tensor& input, const Ints& dims);
void product(const Tensor& result, const Tensor& input, const Ints& dims);
void extreme(const Tensor& result, const Tensor& input, const Ints& dims, bool largest);
void extreme_position(const Tensor& result, const Tensor& input, int64 dim, bool largest);
void truth(const Tensor& result, const Tensor& input, const Ints& dims, bool every);
void nonzero_count(const Tensor& result, const Tensor& input, const Ints& dims);
void log_sum_exp(const Tensor& result, const Tensor& input, const Ints& dims);
void vector_norm(const Tensor& result, const Tensor& input, const Ints& dims, double order);
void moments(const Tensor& variance, const Tensor& mean, const Tensor& input, const Ints& dims,
             double correction, bool root);
void variance(const Tensor& result, const Tensor& input, const Ints& dims, double correction,
              bool root);

}  // namespace tt::cuda
