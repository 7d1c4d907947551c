// Products of bfloat16 blocks by the processor's dot-product instruction, which multiplies two
// numbers in each lane.
#pragma once

#include "kernels/cpu/gemm/gemm.h"

namespace tt::cpu {

// Both write pairs that follow each other in depth, with a zero after an odd one, and give the
// least biased exponent of the numbers that are not zero.
TT_DECLARE_PER_ISA(
    // The depth is contiguous, and so is `to` along it.
    int pair_within_lines(float* to, const BFloat16* from, int64 stride, int64 lines, int64 depth);
    // The lines are side by side, in `to` too, and `stride` is that of the depth.
    int pair_across_lines(float* to, const BFloat16* from, int64 stride, int64 lines, int64 depth);)

// c = addend + a b, on this thread. False, with c unchanged, if the processor lacks the
// instruction, if the strides do not suit it, or if it would take a tiny number or sum for zero.
bool try_by_pairs(const Product<float>& product, Matrix<const BFloat16> a, Matrix<const BFloat16> b,
                  Workspace<float>& pairs, Buffer<float>& panels);

}  // namespace tt::cpu
