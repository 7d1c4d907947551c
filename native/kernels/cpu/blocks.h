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

inline MoveBlock block_mover(int64 item_size) { return TT_ACTIVE(block_mover)(item_size); }

inline Loop cast_loop(DType to, DType from) {
  if (!kAll.may_be(to)) fail_without_kernel(to);
  if (!kAll.may_be(from)) fail_without_kernel(from);
  const Loop widest = TT_ACTIVE(cast_loop)(to, from);
  return widest ? widest : baseline::cast_loop(to, from);
}

}  // namespace tt::cpu
