#pragma once

#include "core/numbers.h"
#include "core/property.h"

namespace tt {

using DTypes = Property<DType>;
inline constexpr DTypes kBool = DType::Bool;
inline constexpr DTypes kInteger =
    DTypes(DType::UInt8) | DType::Int8 | DType::Int16 | DType::Int32 | DType::Int64;
inline constexpr DTypes kHalf = DTypes(DType::Float16) | DType::BFloat16;
inline constexpr DTypes kFloating = kHalf | DType::Float32 | DType::Float64;
inline constexpr DTypes kComplex = DTypes(DType::Complex64) | DType::Complex128;
inline constexpr DTypes kIntegral = kBool | kInteger;
inline constexpr DTypes kInexact = kFloating | kComplex;
inline constexpr DTypes kReal = kInteger | kFloating;
inline constexpr DTypes kOrdered = kBool | kReal;
inline constexpr DTypes kNumeric = kReal | kComplex;
inline constexpr DTypes kAll = kBool | kNumeric;

inline constexpr uint8 kItemSizes[kDTypeCount] = {1, 1, 1, 2, 4, 8, 2, 2, 4, 8, 8, 16, 1, 1, 4};
constexpr int64 size_of(DType dtype) { return kItemSizes[int(dtype)]; }

// The dtype that arithmetic is done in.
constexpr DType computed_dtype(DType dtype) { return kHalf.may_be(dtype) ? DType::Float32 : dtype; }

// "float32", or "a float or complex dtype" for several.
std::string text(DTypes dtypes);

#define TT_FOR_EACH_ELEMENT_TYPE(X) \
  X(Bool, bool)                     \
  X(UInt8, uint8)                   \
  X(Int8, int8)                     \
  X(Int16, int16)                   \
  X(Int32, int32)                   \
  X(Int64, int64)                   \
  X(Float16, Half)                  \
  X(BFloat16, BFloat16)             \
  X(Float32, float)                 \
  X(Float64, double)                \
  X(Complex64, Complex<float>)      \
  X(Complex128, Complex<double>)

template <class T>
inline constexpr DType dtype_of = T::is_not_an_element_type;
#define TT_DTYPE_OF(name, T) \
  template <>                \
  inline constexpr DType dtype_of<T> = DType::name;
TT_FOR_EACH_ELEMENT_TYPE(TT_DTYPE_OF)
#undef TT_DTYPE_OF

[[noreturn]] void fail_without_kernel(DType dtype);

// Calls `body.operator()<T>()` for the element type of `dtype`, compiling it for `kDTypes` only:
//   visit<kReal>(x.dtype(), [&]<class T>() { ... });
template <DTypes kDTypes = kAll, class Body>
decltype(auto) visit(DType dtype, Body&& body) {
  switch (dtype) {
#define TT_VISIT(name, T)                                                            \
  case DType::name:                                                                  \
    if constexpr (kDTypes.may_be(DType::name)) return body.template operator()<T>(); \
    break;
    TT_FOR_EACH_ELEMENT_TYPE(TT_VISIT)
#undef TT_VISIT
    default:
      break;
  }
  fail_without_kernel(dtype);
}

}  // namespace tt
