#pragma once

#include "core/numbers.h"
#include "kernels/cpu/isa.h"

namespace tt::cpu {

// Where `values` is larger than `largest`, or the first NaN, it goes there and `row` to `rows`. For
// float and double.
TT_DECLARE_PER_ISA(template <class T> void keep_larger(T* largest, int64* rows, const T* values,
                                                       int64 row, int64 count);)

}  // namespace tt::cpu
