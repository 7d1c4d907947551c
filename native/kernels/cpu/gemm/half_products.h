#pragma once

#include "kernels/cpu/gemm/gemm.h"

namespace tt::cpu {

// Multiplies 16-bit floats without converting the larger operand first, if the other has only a
// few rows or columns. Otherwise it does nothing, and returns false.
template <class E>
bool try_thin_half_product(const Product<E>& first, const Batch& batch);

}  // namespace tt::cpu
