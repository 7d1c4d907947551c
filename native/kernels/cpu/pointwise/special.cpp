#include "kernels/cpu/pointwise/special.h"

#include <cmath>

#include "core/interruption.h"
#include "kernels/cpu/iterator.h"
#include "kernels/scipy.h"

namespace tt {

decltype(find_special_function) find_special_function = nullptr;

namespace cpu {
namespace {

constexpr double kPi = 3.14159265358979323846;
// A polynomial takes a step for each degree.
constexpr int64 kHighestDegree = 1'000'000;

// Cython gives its functions a last `int`, which means nothing to these.
template <class Signature>
Signature* found(const char* name) {
  return reinterpret_cast<Signature*>(find_special_function(name));
}

// Fills `result` with `function(a, b)`.
template <class Function>
void evaluate(const Tensor& result, const Operand& a, const Operand& b, int64 work,
              const Function& function) {
  if (result.numel() == 0) return;
  double numbers[2];
  Source sources[3] = {Source::uniform(&function)};
  for (int i = 0; i < 2; ++i) {
    const Operand& operand = i ? b : a;
    numbers[i] = operand.is_tensor() ? 0 : operand.scalar().as<double>();
    sources[i + 1] = operand.is_tensor() ? Source::of(operand.tensor(), DType::Float64)
                                         : Source::repeated(&numbers[i], DType::Float64);
  }
  const Loop loop = [](void* results, const void* const* inputs, int64 count) {
    const auto& apply = *static_cast<const Function*>(inputs[0]);
    const auto *x = static_cast<const double*>(inputs[1]),
               *y = static_cast<const double*>(inputs[2]);
    for (int64 i = 0; i < count; ++i) static_cast<double*>(results)[i] = apply(x[i], y[i]);
  };
  iterate(loop, result, DType::Float64, sources, 3, work);
}

}  // namespace

void special(const Tensor& result, const char* name, const Tensor& input) {
  const auto function = found<double(double, int)>(name);
  evaluate(result, input, 0, 64, [=](double x, double) { return function(x, 0); });
}

void special(const Tensor& result, const char* name, const Tensor& input, const Tensor& other) {
  const auto function = found<double(double, double, int)>(name);
  evaluate(result, input, other, 256, [=](double a, double x) { return function(a, x, 0); });
}

void modified_bessel(const Tensor& result, const Tensor& input, int order) {
  const auto plain = found<double(double, int)>(order ? "i1" : "i0");
  const auto scaled = found<double(double, int)>(order ? "i1e" : "i0e");
  evaluate(result, input, 0, 64, [=](double x, double) {
    if (!(std::abs(x) > 700 && std::isfinite(x))) return plain(x, 0);
    // SciPy multiplies by exp(|x|), which overflows before the function does.
    const double root = std::exp(std::abs(x) / 2);
    return scaled(x, 0) * root * root;
  });
}

void airy_function(const Tensor& result, const Tensor& input) {
  const auto airy = found<void(double, double*, double*, double*, double*)>("__pyx_fuse_1airy");
  evaluate(result, input, 0, 256, [=](double x, double) {
    if (!std::isfinite(x)) return x - x;
    // Far out SciPy gives NaN. There Ai has underflowed, or is the first term of its expansion.
    if (x > 110) return 0.0;
    if (x < -1e6) {
      const double root = std::sqrt(-x), phase = std::fmin(2 * -x * root / 3, 1e300);
      return std::sin(phase + kPi / 4) / std::sqrt(kPi * root);
    }
    double ai, unused[3];
    airy(x, &ai, &unused[0], &unused[1], &unused[2]);
    return ai;
  });
}

void spherical_bessel(const Tensor& result, const Tensor& input) {
  const auto jn = found<double(long, double, int, void*)>("__pyx_fuse_1spherical_jn");
  evaluate(result, input, 0, 64, [=](double x, double) { return jn(0, std::abs(x), 0, nullptr); });
}

void orthogonal_polynomial(const Tensor& result, const char* name, const Operand& x,
                           const Operand& n, int previous, bool shifted) {
  const auto polynomial = found<double(long, double, int)>(name);
  const auto evaluated = [=](double point, double degree) {
    if (std::isnan(degree)) return degree;
    if (degree < 1) return degree > -1 ? 1.0 : 0.0;
    require(degree <= kHighestDegree, ErrorKind::Value, "the degree must be at most ",
            kHighestDegree, ", not ", degree);
    if (degree > 1000) stop_if_interrupted();
    const long whole = long(degree);
    if (shifted) point = 2 * point - 1;
    // The leading term decides, and has the sign that the polynomial of degree 1 has at 4.
    if (std::isinf(point)) return std::pow(point * polynomial(1, 4, 0), whole);
    const double value = polynomial(whole, point, 0);
    return previous ? value + previous * polynomial(whole - 1, point, 0) : value;
  };
  evaluate(result, x, n, 64, evaluated);
}

}  // namespace cpu
}  // namespace tt
