// Which attention weights dropout keeps. It is a function of a seed and the position, so the
// backward pass and every device find the same ones without storing them.
#pragma once

#include "core/numbers.h"

namespace tt::math {

// `row` counts queries through the whole batch. This is SplitMix64.
TT_INLINE uint64 attention_row_seed(uint64 seed, uint64 row) {
  uint64 x = seed + (row + 1) * 0x9e3779b97f4a7c15u;
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9u;
  x = (x ^ (x >> 27)) * 0x94d049bb133111ebu;
  return x ^ (x >> 31);
}

// MurmurHash3's finaliser.
TT_INLINE uint32 scrambled(uint32 x) {
  x = (x ^ (x >> 16)) * 0x85ebca6bu;
  x = (x ^ (x >> 13)) * 0xc2b2ae35u;
  return x ^ (x >> 16);
}

// The threshold below which a hash has this probability of falling.
TT_INLINE uint32 attention_threshold(double dropout_p) {
  return dropout_p < 1 ? uint32(dropout_p * 0x1p32) : ~0u;
}

TT_INLINE double attention_boost(double dropout_p) {
  return dropout_p < 1 ? 1 / (1 - dropout_p) : 0;
}

// `low` and `high` are the halves of the row's seed.
TT_INLINE bool attention_keeps(uint32 low, uint32 high, uint32 key, uint32 threshold) {
  return scrambled(scrambled(low + key) ^ high) >= threshold;
}

}  // namespace tt::math
