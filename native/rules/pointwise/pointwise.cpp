#include "rules/pointwise/pointwise.h"

#include "rules/dtypes.h"

namespace tt::rules {

DTypes doubled(DTypes a, DTypes b) {
  if (a.must_be(kComplex) || b.must_be(kComplex)) return DType::Complex128;
  return (a | b).may_be(kComplex) ? DTypes(DType::Float64) | DType::Complex128 : DType::Float64;
}

void require_exponent(DTypes base, DTypes exponent) {
  if (!exponent.may_be(kInteger)) agreed_dtype(base, exponent);
}

void require_at_least(Size number, int64 least, const char* name) {
  require(!below(number, least), ErrorKind::Value, "'", name, "' must be at least ", least,
          ", not ", number);
}

void require_at_most(Size number, int64 most, const char* name) {
  require(!below(most, number), ErrorKind::Value, "'", name, "' must be at most ", most, ", not ",
          number);
}

void require_tolerances(double relative, double absolute) {
  require(relative >= 0, ErrorKind::Value, "'rtol' must be at least 0, not ", relative);
  require(absolute >= 0, ErrorKind::Value, "'atol' must be at least 0, not ", absolute);
}

void require_one_element(const Shape& shape) {
  for (const Dim& dim : shape) {
    require(!dim.size.known() || dim.size.is(1), ErrorKind::Shape,
            "the truth of a tensor of shape ", shape, " is ambiguous; use any() or all()");
  }
}

void require_a_bound(const Shape* min, const Shape* max) {
  require(min || max, ErrorKind::Value, "needs 'min', 'max' or both");
}

}  // namespace tt::rules
