// Loops for 16-bit floats that change only the sign bit, and so need no widening.
#pragma once

#include "kernels/cpu/isa.h"
#include "kernels/formula.h"

namespace tt::cpu {

TT_DECLARE_PER_ISA(void flip_half_signs(void* result, const void* const* inputs, int64 count);
                   void clear_half_signs(void* result, const void* const* inputs, int64 count);
                   void copy_half_signs(void* result, const void* const* inputs, int64 count);)

}  // namespace tt::cpu
