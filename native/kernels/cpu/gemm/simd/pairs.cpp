#include "kernels/cpu/gemm/pairs.h"

#include "kernels/cpu/simd/loop.h"

namespace tt::cpu::TT_ISA {
namespace {

typedef uint16 Number __attribute__((may_alias));
typedef uint32 Pair __attribute__((may_alias));

// Orders numbers by magnitude, but with zero last.
TT_INLINE uint16 rank_of(uint16 bits) { return uint16(uint16(bits << 1) - 1); }

TT_INLINE uint16 lower_rank(uint16 rank, uint16 bits) {
  return rank_of(bits) < rank ? rank_of(bits) : rank;
}

TT_INLINE int exponent_of_rank(uint16 rank) { return (rank + 1) >> 8; }

}  // namespace

int pair_within_lines(float* pairs, const BFloat16* from, int64 stride, int64 lines, int64 depth) {
  uint16 rank = rank_of(0);
  Number* to = reinterpret_cast<Number*>(pairs);
  for (int64 line = 0; line < lines; ++line, from += stride, to += depth + depth % 2) {
    TT_INDEPENDENT
    for (int64 k = 0; k < depth; ++k) rank = lower_rank(rank, to[k] = from[k].bits);
    if (depth % 2) to[depth] = 0;
  }
  return exponent_of_rank(rank);
}

int pair_across_lines(float* pairs, const BFloat16* from, int64 stride, int64 lines, int64 depth) {
  uint16 rank = rank_of(0);
  Pair* to = reinterpret_cast<Pair*>(pairs);
  for (int64 k = 0; k < depth; k += 2, to += lines) {
    const bool has_second = k + 1 < depth;
    const BFloat16 *first = from + k * stride, *second = has_second ? first + stride : first;
    const uint32 kept = has_second ? ~0u : 0xffff;
    TT_INDEPENDENT
    for (int64 i = 0; i < lines; ++i) {
      to[i] = (first[i].bits | uint32(second[i].bits) << 16) & kept;
      rank = lower_rank(lower_rank(rank, first[i].bits), second[i].bits);
    }
  }
  return exponent_of_rank(rank);
}

}  // namespace tt::cpu::TT_ISA
