#pragma once

#include "core/dtype.h"

namespace tt {

// The bits of precision in a float, or in a part of a complex number.
constexpr int digits_of(DType dtype) {
  if (kHalf.may_be(dtype)) return dtype == DType::Float16 ? 11 : 8;
  return dtype == DType::Float32 || dtype == DType::Complex64 ? 24 : 53;
}

// The dtype holds every integer from zero to this one.
constexpr int64 counts_to(DType dtype) {
  if (kInexact.may_be(dtype)) return int64(1) << digits_of(dtype);
  if (dtype == DType::Bool || dtype == DType::UInt8) return dtype == DType::Bool ? 1 : 255;
  return int64(~uint64(0) >> (65 - 8 * size_of(dtype)));
}

}  // namespace tt
