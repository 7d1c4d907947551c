#include "composites/creation/ranges.h"

#include <cmath>

#include "composites/creation/convert.h"
#include "generated/creation/ranges.h"
#include "generated/pointwise/exponential.h"

namespace tt::ops {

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

}  // namespace tt::ops
