// Moving and converting small blocks of elements: what feeds the contiguous loops.
#pragma once

#include "kernels/cpu/isa.h"
#include "kernels/formula.h"

namespace tt::cpu {

// Rows and columns of elements; the strides count bytes.
struct Block {
  char* data;
  int64 column_stride;
  int64 row_stride;
};

using MoveBlock = void (*)(const Block& to, const Block& from, int64 columns, int64 rows);

TT_DECLARE_PER_ISA(MoveBlock block_mover(int64 item_size); Loop cast_loop(DType to, DType from);)

TT_DECLARE_PER_ISA(void copy_vectors(char* to, const char* from, int64 bytes);)

// `memcpy`, except in the two cases where that is slow. The memory must not overlap.
TT_INLINE void copy_bytes(char* to, const char* from, int64 bytes) {
  if (bytes >= 16 && bytes <= 128) {
    // The call would cost more than the copy.
    for (int64 at = 0; at + 16 < bytes; at += 16) {
      __builtin_memcpy(to + at, from + at, 16);
      asm("");  // keeps the compiler from turning the loop into that call
    }
    __builtin_memcpy(to + bytes - 16, from + bytes - 16, 16);
  } else if (bytes >= 2048 && (uint64(to) - uint64(from) - 1) % 4096 < 63) {
    // It would use `rep movsb`, which on AMD's processors is ten times slower when the destination
    // is just ahead of the source in their pages, as it is for `roll`.
    TT_ACTIVE(copy_vectors)(to, from, bytes);
  } else {
    __builtin_memcpy(to, from, bytes);
  }
}

inline MoveBlock block_mover(int64 item_size) { return TT_ACTIVE(block_mover)(item_size); }

TT_INLINE Loop widest_cast(DType to, DType from) {
  const Loop widest = TT_ACTIVE(cast_loop)(to, from);
  return widest ? widest : baseline::cast_loop(to, from);
}

inline Loop cast_loop(DType to, DType from) {
  if (!kAll.may_be(to)) fail_without_kernel(to);
  if (!kAll.may_be(from)) fail_without_kernel(from);
  return widest_cast(to, from);
}

}  // namespace tt::cpu
