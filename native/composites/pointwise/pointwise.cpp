#include "composites/pointwise/pointwise.h"

#include "composites/creation/convert.h"
#include "composites/operators.h"
#include "generated/creation/convert.h"
#include "generated/creation/creation.h"
#include "generated/pointwise/arithmetic.h"
#include "generated/pointwise/bitwise.h"
#include "generated/pointwise/choose.h"
#include "generated/pointwise/compare.h"
#include "generated/pointwise/complex_parts.h"
#include "generated/pointwise/exponential.h"
#include "generated/pointwise/rounding.h"
#include "generated/reduce/reduce.h"
#include "kernels/formulas/complex.h"
#include "rules/dtypes.h"

namespace tt::ops {
namespace {

bool has_complex_dtype(const Tensor& tensor) { return kComplex.may_be(tensor.dtype()); }

template <class Change>
Scalar changed_number(const Scalar& number, const Change& change) {
  if (number.kind() == Scalar::Kind::Complex) return change(number.as<Complex<double>>());
  return change(number.as<double>());
}

double largest_of(DType dtype) {
  switch (dtype) {
    case DType::Float16:
      return 0x1.ffcp15;
    case DType::BFloat16:
      return 0x1.fep127;
    case DType::Float32:
      return math::kLargest<float>;
    default:
      return math::kLargest<double>;
  }
}

}  // namespace

Operand conj_physical(const Operand& operand) {
  if (operand.is_tensor()) {
    return has_complex_dtype(operand.tensor()) ? conjugate(operand.tensor()) : operand.tensor();
  }
  return changed_number(operand.scalar(), [](auto number) { return math::conj(number); });
}

Tensor times_conj(const Tensor& grad, const Operand& derivative) {
  if (derivative.is_scalar() && derivative.scalar().is(1)) return grad;
  return has_complex_dtype(grad) ? grad * conj_physical(derivative) : grad * derivative;
}

Tensor over_conj(const Tensor& grad, const Operand& divisor) {
  return has_complex_dtype(grad) ? grad / conj_physical(divisor) : grad / divisor;
}

Operand complement(const Operand& operand) {
  if (operand.is_tensor()) return 1 - operand;
  return changed_number(operand.scalar(), [](auto number) { return 1 - number; });
}

Tensor clamped(const Tensor& input, const Operand& min, const Operand& max, bool in_place) {
  const auto is_number = [](const Operand& bound) {
    return bound.is_scalar() && !__builtin_isnan(bound.scalar().as<double>());
  };
  const bool may_be_open = kFloating.may_be(input.dtype());
  for (const Operand* bound : {&min, &max}) {
    if (is_number(*bound) || (bound->is_none() && may_be_open)) continue;
    return in_place ? clamp_each_(input, min, max) : clamp_each(input, min, max);
  }
  const Scalar low = min.is_none() ? -__builtin_inf() : min.scalar();
  const Scalar high = max.is_none() ? __builtin_inf() : max.scalar();
  return in_place ? clamp_between_(input, low, high) : clamp_between(input, low, high);
}

Tensor are_equal(const Tensor& input, const Tensor& other) {
  constexpr int64 kFew = 64, kWorthALook = 16384;
  const TensorType answer{.device = input.device(), .dtype = DType::Bool};
  if (!same_sizes(input.shape(), other.shape())) return constant(answer, false);
  if (input.numel() >= kWorthALook && input.device() == Device::Cpu) {
    const auto start = [&](const Tensor& tensor) {
      return tensor.restrided({std::min(tensor.size(-1), kFew)}, {tensor.stride(-1)});
    };
    const Tensor same = all(eq(start(input), start(other)));
    if (!item(same).as<bool>()) return same;
  }
  return all(eq(input, other));
}

Tensor are_real(const Tensor& input, const TensorType& result) {
  return has_complex_dtype(input) ? is_on_real_axis(input) : constant(result, true);
}

Tensor raised(const Operand& base, const Operand& exponent) {
  if (!base.is_tensor() || exponent.is_tensor()) return any_power(base, exponent);
  const Tensor& x = base.tensor();
  const Scalar& power = exponent.scalar();
  require(kInexact.may_be(x.dtype()) || power.as<int64>() >= 0, ErrorKind::Value,
          "integers have no negative powers\n  cast the tensor with .to(tt.float32)");
  if (power.is(2)) return square(x);
  if (power.is(3)) return cube(x);
  if (power.is(1)) return clone(x);
  if (power.is(0)) return ones_like(x);
  if (power.is(0.5)) return sqrt(x);
  if (power.is(-0.5)) return rsqrt(x);
  if (power.is(-1)) return reciprocal(x);
  if (power.is(-2)) return inverse_square(x);
  return any_power(base, exponent);
}

Tensor pow_base_gradient(const Tensor& grad, const Operand& base, const Operand& exponent) {
  if (exponent.is_tensor()) {
    return where(eq(exponent, 0), 0, times_conj(grad, exponent * pow(base, exponent - 1)));
  }
  if (exponent.scalar().is(0)) return zeros_like(grad);
  if (exponent.scalar().is(2)) return times_conj(grad, 2 * base);
  const Scalar lowered = changed_number(exponent.scalar(), [](auto power) { return power - 1; });
  return times_conj(grad, exponent * pow(base, lowered));
}

// 0^y does not vary with y >= 0, although log 0 is infinite.
Tensor pow_exponent_gradient(const Tensor& grad, const Operand& base, const Operand& exponent,
                             const Tensor& power) {
  const Tensor x = as_tensor_like(base, grad);
  const Tensor& y = exponent.tensor();
  const Tensor not_negative =
      has_complex_dtype(y) ? logical_and(isreal(y), ge(real_component(y), 0)) : ge(y, 0);
  return times_conj(grad, where(logical_and(eq(x, 0), not_negative), 0, power * log(x)));
}

Tensor clamp_min_gradient(const Tensor& grad, const Tensor& input, const Operand& min,
                          const Operand& max) {
  const Tensor raised = lt(input, min);
  return where(max.is_none() ? raised : logical_and(raised, lt(min, max)), grad, 0);
}

Tensor clamp_max_gradient(const Tensor& grad, const Tensor& input, const Operand& min,
                          const Operand& max) {
  const Tensor lowered = gt(input, max);
  return where(min.is_none() ? lowered : logical_or(lowered, lt(max, min)), grad, 0);
}

Tensor sgn_gradient(const Tensor& grad, const Tensor& input, const Tensor& direction) {
  if (!has_complex_dtype(input)) return zeros_like(grad);
  const Tensor length = converted(abs(input), input.type());
  return where(eq(input, 0), 0, (grad - times_conj(square(direction), grad)) / (2 * length));
}

Tensor angle_gradient(const Tensor& grad, const Tensor& input) {
  if (!has_complex_dtype(input)) return zeros_like(grad);
  return where(eq(input, 0), 0, over_conj(complex(zeros_like(grad), grad), input));
}

// One complex root of x^2 - 1 would have its cut in the wrong place.
Tensor acosh_derivative(const Tensor& input) {
  return has_complex_dtype(input) ? rsqrt(input + 1) * rsqrt(input - 1) : rsqrt(square(input) - 1);
}

Tensor inverse_square_length(const Tensor& x, const Tensor& y) {
  const Tensor length = square(x) + square(y);
  return where(eq(length, 0), 0, reciprocal(length));
}

double power_of_ten(int64 exponent) { return __builtin_pow(10, math::abs(double(exponent))); }

Tensor next_float(const Tensor& input, const Tensor& towards) {
  if (input.dtype() == DType::Float16) return next_float16(input, towards);
  if (input.dtype() == DType::BFloat16) return next_bfloat16(input, towards);
  return next_wide(input, towards);
}

Tensor made_finite(const Tensor& input, std::optional<double> nan, std::optional<double> posinf,
                   std::optional<double> neginf) {
  if (!kInexact.may_be(input.dtype())) return clone(input);
  for (const auto& given : {nan, posinf, neginf}) {
    if (given) rules::require_fit(*given, input.dtype());
  }
  const double largest = largest_of(rules::real_of(input.dtype()).value());
  return replace_nonfinite(input, nan.value_or(0), posinf.value_or(largest),
                           neginf.value_or(-largest));
}

}  // namespace tt::ops
