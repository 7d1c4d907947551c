#include "rules/creation/ranges.h"

#include <cmath>

#include "rules/dtypes.h"

namespace tt::rules {

Shape counted(Size start, Size end, Size step) {
  require(!step.is(0), ErrorKind::Value, "the step must not be zero");
  if (!step.known()) return {Dim(Size::unknown())};
  const bool down = step.word() < 0;
  require(!(down ? below(start, end) : below(end, start)), ErrorKind::Value, "a step of ", step,
          " does not lead from ", start, " to ", end);
  const Size distance = down ? start - end : end - start;
  const int64 stride = down ? -step.word() : step.word();
  if (stride == 1) return {Dim(distance)};
  return {Dim(distance.known() ? (distance - 1) / stride + 1 : (distance + (stride - 1)) / stride)};
}

Shape counted_reals(double start, double end, double step) {
  require(step > 0 || step < 0, ErrorKind::Value, "the step must not be ", step);
  require(std::isfinite(start) && std::isfinite(end), ErrorKind::Value, "the range from ", start,
          " to ", end, " is not finite");
  require(step > 0 ? start <= end : end <= start, ErrorKind::Value, "a step of ", step,
          " does not lead from ", start, " to ", end);
  const double count = std::ceil((end - start) / step);
  require(count < 0x1p62, ErrorKind::Shape, "the range from ", start, " to ", end, " in steps of ",
          step, " is too long");
  return {Dim(int64(count))};
}

void require_whole(double start, double end, double step, std::optional<DType> dtype) {
  for (double number : {start, end, step}) {
    if (dtype && number != std::trunc(number)) require_fit(number, *dtype);
  }
}

Shape vector_of(Size length, const char* what) {
  require(!below(length, 0), ErrorKind::Shape, "'", what, "' must not be negative, but is ",
          length);
  return {Dim(length)};
}

DTypes spaced_dtype(const Scalar& start, const Scalar& end) {
  const bool complex = start.kind() == Scalar::Kind::Complex || end.kind() == Scalar::Kind::Complex;
  return default_dtype(complex ? Scalar::Kind::Complex : Scalar::Kind::Real);
}

void require_holds_ends(const Scalar& start, const Scalar& end, std::optional<DType> dtype) {
  require(!dtype || kComplex.may_be(*dtype) || !spaced_dtype(start, end).may_be(kComplex),
          ErrorKind::DType, "the range from ", start, " to ", end, " needs a complex dtype");
}

}  // namespace tt::rules
