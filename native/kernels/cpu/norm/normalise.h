// Normalisation along the last dims. `weight` and `bias` are optional.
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
// For each plane, the sums of `grad * (input - mean) * scale` and of `grad`. A plane is as many
// last dims as leave one element of `mean` and `scale` for each.
void sum_planes(const Tensor& of_weight, const Tensor& of_bias, const Tensor& input,
                const Tensor& mean, const Tensor& scale, const Tensor& grad);

}  // namespace tt::cpu
