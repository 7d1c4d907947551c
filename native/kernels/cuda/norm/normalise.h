#pragma once

#include "core/tensor.h"

namespace tt::cuda {

void normalise_rows(const Tensor& result, const Tensor& input, const Tensor& weight,
                    const Tensor& bias, double eps, bool centered);
void normalise_rows_backward(const Tensor& of_input, const Tensor& of_weight, const Tensor& of_bias,
                             const Tensor& grad, const Tensor& input, const Tensor& weight,
                             double eps, bool centered);

}  // namespace tt::cuda
