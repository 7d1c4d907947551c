#include "rules/promotion.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/components.h"
#include "core/settings.h"
#include "rules/dtypes.h"

namespace tt::rules {
namespace {

// The casts that users most likely mean come first.
constexpr DType kUsual[] = {DType::Int64, DType::Float32, DType::Float64, DType::Complex64,
                            DType::Complex128};

constexpr double kLargestHalf = 65504;

// In the static checker, an operand may have any of several dtypes.
DType likeliest(DTypes dtypes) {
  if (dtypes.may_be(DType::Float32)) return DType::Float32;
  const auto usual = std::ranges::find_if(kUsual, [&](DType one) { return dtypes.may_be(one); });
  return usual == std::end(kUsual) ? dtypes.value() : *usual;
}

bool holds(DType wide, DType narrow) { return promote_types(wide, narrow) == wide; }

// What to cast `dtype` to among `allowed`, keeping its values if that can be done.
DType nearest(DType dtype, DTypes allowed) {
  if (allowed.may_be(dtype)) return dtype;
  for (DType usual : kUsual) {
    if (allowed.may_be(usual) && holds(usual, dtype)) return usual;
  }
  return allowed.may_be(real_of(dtype)) ? real_of(dtype).value() : likeliest(allowed);
}

template <class... Integers>
DTypes integers_holding(int64 number) {
  const auto holder = [&]<class T>(T) {
    const bool fits =
        number >= std::numeric_limits<T>::min() && number <= std::numeric_limits<T>::max();
    return DTypes::of_mask(fits << int(dtype_of<T>));
  };
  return (holder(Integers()) | ...);
}

template <class... Floats>
DTypes floats_overflowed_by(double number) {
  const auto overflowed = [&]<class T>(T) {
    const bool overflows = std::isfinite(number) && std::isinf(cast<double>(cast<T>(number)));
    return DTypes::of_mask(overflows << int(dtype_of<T>));
  };
  const DTypes reals = (overflowed(Floats()) | ...);
  return reals | complex_of(reals);
}

}  // namespace

DType promote_types(DType a, DType b) {
  const auto [lower, higher] = std::minmax(a, b);
  if (lower == DType::UInt8 && higher == DType::Int8) return DType::Int16;
  if (lower == DType::Float16 && higher == DType::BFloat16) return DType::Float32;
  if (lower == DType::Float64 && higher == DType::Complex64) return DType::Complex128;
  return higher;
}

DTypes holders_of(const Scalar& number, bool bits_as_bool, bool stored) {
  constexpr DTypes by_kind[] = {kAll, kNumeric, kInexact, kComplex};
  DTypes holders = by_kind[int(number.kind())];
  if (number.kind() == Scalar::Kind::Integer) {
    if (bits_as_bool && (!number.known() || number.is(0) || number.is(1))) return kAll;
    if (number.known()) {
      holders = kInexact | integers_holding<uint8, int8, int16, int32, int64>(number.as<int64>());
    }
  }
  if (!stored || !number.known()) return holders;
  const auto [real, imag] = number.as<Complex<double>>();
  for (double part : {real, imag}) {
    if (std::abs(part) > kLargestHalf)
      holders = holders - floats_overflowed_by<Half, BFloat16, float>(part);
  }
  return holders;
}

std::string nearest_cast(DTypes dtype, DTypes allowed) {
  const DType source = likeliest(dtype), target = nearest(source, allowed);
  return join(".to(tt.", target, ")", holds(target, source) ? "" : ", which may change its values");
}

std::string cast_advice(const SmallVector<DTypes, 4>& operands, DTypes allowed,
                        std::optional<DTypes> destination) {
  DType common = DType::Bool;
  for (DTypes operand : operands) {
    if (operand.must_be(kQuantized)) return "\n  use dequantize() first";
    if (!kAll.must_be(operand)) common = promote_types(common, likeliest(operand));
  }
  if (!allowed.may_be(kAll)) return "";
  const DType target = nearest(common, allowed & kAll);
  const std::string cast = nearest_cast(common, target);
  if (destination && destination->known() && destination->value() != target) {
    const DType kept = destination->value();
    const std::string fixed = join("\n  the destination stays ", kept);
    if (!allowed.may_be(kept)) return join(fixed, "; cast it first with ", cast);
    return join(fixed, "; cast the other tensors with .to(tt.", kept, ")",
                holds(kept, common) ? "" : join(", or work in ", target, " to keep their values"));
  }
  const auto others =
      std::ranges::count_if(operands, [&](DTypes operand) { return !operand.may_be(target); });
  const char* which = operands.size() < 2 ? "the tensor" : others == 1 ? "one" : "each";
  const char* reason =
      promotes_dtypes() ? "this operation does not promote" : "there is no implicit promotion";
  return join("\n  ", reason, "; cast ", which, " with ", cast);
}

void refuse_number(const Scalar& number, DTypes dtype, const std::string& advice) {
  const bool kind_fits = dtype.may_be(holders_of(Scalar::some(number.kind()), false, false));
  if (!kind_fits) fail(ErrorKind::DType, number, " does not fit a tensor of ", dtype, advice);
  fail(ErrorKind::DType, number, " is out of range for ", dtype,
       dtype.must_be(kInexact) ? "\n  use an infinity, or the min or max of tt.finfo(dtype)" : "",
       advice);
}

}  // namespace tt::rules
