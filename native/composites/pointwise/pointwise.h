// The longer gradients and composites of pointwise operations.
#pragma once

#include "core/value.h"
#include "kernels/formulas/basic.h"

namespace tt::ops {

using math::kLn10;
using math::kLn2;
inline constexpr double kTwoOverRootPi = 1.12837916709551257390;

// The chain rule, for real and complex numbers alike: grad * conj(derivative).
Tensor times_conj(const Tensor& grad, const Operand& derivative);
Tensor over_conj(const Tensor& grad, const Operand& divisor);
Operand conj_physical(const Operand& operand);
// 1 - operand, which is a number for a number.
Operand complement(const Operand& operand);

// `clamp`, with a quicker loop for bounds that are numbers.
Tensor clamped(const Tensor& input, const Operand& min, const Operand& max, bool in_place);

// Compares a few elements first, since tensors that differ mostly do so from the start.
Tensor are_equal(const Tensor& input, const Tensor& other);

Tensor are_real(const Tensor& input, const TensorType& result);

// Common exponents have loops of their own.
Tensor raised(const Operand& base, const Operand& exponent);
Tensor pow_base_gradient(const Tensor& grad, const Operand& base, const Operand& exponent);
Tensor pow_exponent_gradient(const Tensor& grad, const Operand& base, const Operand& exponent,
                             const Tensor& power);

Tensor clamp_min_gradient(const Tensor& grad, const Tensor& input, const Operand& min,
                          const Operand& max);
Tensor clamp_max_gradient(const Tensor& grad, const Tensor& input, const Operand& min,
                          const Operand& max);

Tensor sgn_gradient(const Tensor& grad, const Tensor& input, const Tensor& direction);
Tensor angle_gradient(const Tensor& grad, const Tensor& input);
Tensor acosh_derivative(const Tensor& input);
// 1 / (x^2 + y^2), and zero at the origin.
Tensor inverse_square_length(const Tensor& x, const Tensor& y);

// 10^|exponent|
double power_of_ten(int64 exponent);
Tensor next_float(const Tensor& input, const Tensor& towards);
Tensor made_finite(const Tensor& input, std::optional<double> nan, std::optional<double> posinf,
                   std::optional<double> neginf);

}  // namespace tt::ops
