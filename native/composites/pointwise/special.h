// The longer gradients of special functions.
#pragma once

#include "core/value.h"

namespace tt::ops {

// For a parameter by which a function has no derivative here. It raises, since a gradient of zero
// would be wrong.
Tensor no_derivative(const char* function, const char* parameter);

// The derivatives of I0 and I1, or of those times exp(-|x|).
Tensor bessel_i_gradient(const Tensor& grad, const Tensor& input, int order, bool scaled);
Tensor erfcx_gradient(const Tensor& grad, const Tensor& input);
Tensor normal_density_times(const Tensor& grad, const Tensor& input);
Tensor ndtri_gradient(const Tensor& grad, const Tensor& quantile);
Tensor log_ndtr_gradient(const Tensor& grad, const Tensor& input);
Tensor gamma_density_times(const Tensor& grad, const Tensor& shape, const Tensor& point);
Tensor logit_gradient(const Tensor& grad, const Tensor& input, std::optional<double> eps);
Tensor sinc_gradient(const Tensor& grad, const Tensor& input);
// Of x log(y + shift) by x, where `shift` is 0 or 1.
Tensor logarithm_factor_gradient(const Tensor& grad, const Operand& x, const Operand& y, int shift);

}  // namespace tt::ops
