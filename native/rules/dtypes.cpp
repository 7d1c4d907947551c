#include "rules/dtypes.h"

#include <limits>

#include "core/parts.h"

namespace tt::rules {
namespace {

// The cast that users most likely mean, to reach one of `wanted`.
std::string cast_to(DTypes wanted) {
  if (wanted.must_be(kQuantized)) return ".dequantize()";
  constexpr DType preferred[] = {DType::Float32, DType::Int64, DType::Complex64};
  for (DType dtype : preferred) {
    if (wanted.may_be(dtype)) return join(".to(tt.", dtype, ")");
  }
  return join(".to(tt.", wanted.value(), ")");
}

bool integer_fits(int64 number, DType dtype) {
  return visit<kInteger>(dtype, [&]<class T>() {
    return number >= std::numeric_limits<T>::min() && number <= std::numeric_limits<T>::max();
  });
}

DTypes mapped(DTypes dtype, DTypes from, DType to) {
  return dtype.may_be(from) ? (dtype - from) | to : dtype;
}

}  // namespace

DTypes agreed_dtype(DTypes a, DTypes b) {
  if (a.may_be(b)) return a & b;
  const DTypes wider = a.value() > b.value() ? a : b;
  fail(ErrorKind::DType, "dtypes differ: ", a, " and ", b,
       "\n  there is no implicit promotion; cast one with ", cast_to(wider));
}

DTypes accepted_dtype(DTypes dtype, DTypes taken, const char* what) {
  if (dtype.may_be(taken)) return dtype & taken;
  require(!taken.must_be(kQuantized), ErrorKind::DType, "takes ", taken, ", not ", dtype);
  fail(ErrorKind::DType, what ? join("'", what, "' must have ") : "takes ", taken, ", not ", dtype,
       "\n  cast it with ", cast_to(taken));
}

void require_fit(const Scalar& number, DTypes dtype, bool bits_as_bool) {
  constexpr DTypes holders[] = {kAll, kNumeric, kInexact, kComplex};
  const DTypes holding = holders[int(number.kind())];
  const bool is_integer = number.kind() == Scalar::Kind::Integer;
  if (bits_as_bool && is_integer && (!number.known() || number.is(0) || number.is(1))) return;
  if (!dtype.may_be(holding)) {
    fail(ErrorKind::DType, number, " does not fit a tensor of ", dtype,
         "\n  there is no implicit promotion; cast the tensor with ",
         cast_to(is_integer ? kInteger : holding));
  }
  if (is_integer && number.known() && dtype.known() && dtype.must_be(kInteger)) {
    require(integer_fits(number.as<int64>(), dtype.value()), ErrorKind::DType, number,
            " is out of range for ", dtype, "\n  cast the tensor with .to(tt.int64)");
  }
}

DTypes real_of(DTypes dtype) {
  return mapped(mapped(dtype, DType::Complex64, DType::Float32), DType::Complex128, DType::Float64);
}

DTypes complex_of(DTypes dtype) {
  return mapped(mapped(dtype, DType::Float32, DType::Complex64), DType::Float64, DType::Complex128);
}

DTypes summed(DTypes dtype) { return mapped(dtype, kIntegral - DType::Int64, DType::Int64); }

}  // namespace tt::rules
