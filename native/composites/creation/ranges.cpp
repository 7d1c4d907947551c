#include "composites/creation/ranges.h"

#include <cmath>
#include <numbers>

#include "composites/creation/convert.h"
#include "core/threads.h"
#include "generated/creation/ranges.h"
#include "generated/pointwise/exponential.h"

namespace tt::ops {
namespace {

// A periodic window is a symmetric one of one more point, without its last.
template <class Height>
Tensor taper(bool periodic, const TensorType& type, const Height& height) {
  const int64 length = type.shape[0].size.word();
  if (length <= 1 || type.device.value() == Device::Meta) return constant(type, true);
  const Tensor window = Tensor::empty(type.shape, DType::Float64, Device::Cpu);
  double* points = window.data<double>();
  const int64 last = length - !periodic;
  parallel_for(last / 2 + 1, grain_for(32), [&](int64 begin, int64 end) {
    for (int64 i = begin; i < end; ++i) {
      points[i] = height(double(i) / double(last));
      if (last - i < length) points[last - i] = points[i];
    }
  });
  return converted(window, type);
}

// exp(-x) I0(x) for x >= 0: the power series, and the asymptotic one where that is exact enough.
double scaled_bessel_i0(double x) {
  const bool small = x < 25;
  double term = 1, sum = 1;
  for (int k = 1; term > 0x1p-56 * sum; ++k) {
    term *= small ? x * x / (4.0 * k * k) : (2.0 * k - 1) * (2.0 * k - 1) / (8.0 * k * x);
    sum += term;
  }
  return sum * (small ? std::exp(-x) : 1 / std::sqrt(2 * std::numbers::pi * x));
}

}  // namespace

Tensor evenly_spaced(const Scalar& start, const Scalar& end, const TensorType& type) {
  using Exact = Complex<double>;
  const DType dtype = type.dtype.value();
  const auto exact = [&](const Scalar& number) {
    return (kInteger.may_be(dtype) ? Scalar(number.as<int64>()) : number).as<Exact>();
  };
  const Exact first = exact(start), last = exact(end);
  const int64 steps = type.shape[0].size.word();
  // Dividing first keeps the difference of two large ends finite.
  const auto rise = [&](double from, double to) {
    if (steps <= 1) return 0.0;
    const double gaps = double(steps - 1);
    return std::isinf(to - from) ? to / gaps - from / gaps : (to - from) / gaps;
  };
  const Exact step{rise(first.real, last.real), rise(first.imag, last.imag)};
  return evenly_spaced(first, last, step, steps, {}, dtype, {}, type.device.value());
}

Tensor evenly_spaced_powers(const Scalar& start, const Scalar& end, double base,
                            const TensorType& type) {
  TensorType wide = type;
  wide.dtype = type.dtype.may_be(kComplex) ? DType::Complex128 : DType::Float64;
  const auto given = [&](const Scalar& number) {
    return type.dtype.may_be(kInteger) ? Scalar(number.as<int64>()) : number;
  };
  return converted(pow(Scalar(base), evenly_spaced(given(start), given(end), wide)), type);
}

Tensor cosine_taper(bool periodic, double a0, double a1, double a2, const TensorType& type) {
  return taper(periodic, type, [=](double x) {
    const double cosine = std::cos(2 * std::numbers::pi * x);
    return a0 - a1 * cosine + a2 * (2 * cosine * cosine - 1);
  });
}

Tensor triangular_taper(bool periodic, const TensorType& type) {
  return taper(periodic, type, [](double x) { return 2 * x; });
}

Tensor kaiser_taper(bool periodic, double beta, const TensorType& type) {
  const double peak = std::abs(beta), scale = 1 / scaled_bessel_i0(peak);
  return taper(periodic, type, [=](double x) {
    const double argument = peak * 2 * std::sqrt(x * (1 - x));
    return scaled_bessel_i0(argument) * scale * std::exp(argument - peak);
  });
}

}  // namespace tt::ops
