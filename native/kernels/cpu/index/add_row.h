#pragma once

#include "core/numbers.h"
#include "kernels/cpu/isa.h"

namespace tt::cpu {

// For float and double. The rows must not overlap.
TT_DECLARE_PER_ISA(template <class T> void add_row(T* sums, const T* values, int64 count);)

}  // namespace tt::cpu
