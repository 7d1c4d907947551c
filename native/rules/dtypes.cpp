#include "rules/dtypes.h"

#include "core/components.h"
#include "rules/promotion.h"

namespace tt::rules {
namespace {

DTypes mapped(DTypes dtype, DTypes from, DType to) {
  return dtype.may_be(from) ? (dtype - from) | to : dtype;
}

}  // namespace

DTypes agreed_dtype(DTypes a, DTypes b) {
  if (a.may_be(b)) return a & b;
  fail(ErrorKind::DType, "dtypes differ: ", a, " and ", b, cast_advice({a, b}, kAll));
}

DTypes accepted_dtype(DTypes dtype, DTypes taken, const char* what) {
  if (dtype.may_be(taken)) return dtype & taken;
  fail(ErrorKind::DType, what ? join("'", what, "' must have ") : "takes ", taken, ", not ", dtype,
       dtype.must_be(kQuantized) ? "" : join("\n  cast it with ", nearest_cast(dtype, taken)));
}

void require_fit(const Scalar& number, DTypes dtype) {
  const DTypes holders = holders_of(number, false, true);
  if (!dtype.may_be(holders)) refuse_number(number, dtype, cast_advice({dtype}, holders));
}

DTypes real_of(DTypes dtype) {
  return mapped(mapped(dtype, DType::Complex64, DType::Float32), DType::Complex128, DType::Float64);
}

DTypes complex_of(DTypes dtype) {
  return mapped(mapped(dtype, DType::Float32, DType::Complex64), DType::Float64, DType::Complex128);
}

DTypes summed(DTypes dtype) { return mapped(dtype, kIntegral - DType::Int64, DType::Int64); }

}  // namespace tt::rules
