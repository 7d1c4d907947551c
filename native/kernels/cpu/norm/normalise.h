// Layer and RMS normalisation along the last dim. `weight` and `bias` are optional.
#pragma once

#include "core/tensor.h"

namespace tt::cpu {

// Unless `centered`, the mean is taken to be zero.
void normalise_rows(const Tensor& result, const Tensor& input, const Tensor& weight,
                    const Tensor& bias, double eps, bool centered);
// Works out the statistics again, which costs less than saving them while a row is in the cache.
void normalise_rows_backward(const Tensor& of_input, const Tensor& of_weight, const Tensor& of_bias,
                             const Tensor& grad, const Tensor& input, const Tensor& weight,
                             double eps, bool centered);

}  // namespace tt::cpu
