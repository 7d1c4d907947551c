// Products of the element types that have no microkernels of their own. A block at a time is
// converted: halves to float, integers to int64, and complex numbers to a real product of four
// times the size.
#pragma once

#include "core/threads.h"
#include "kernels/cpu/blocks.h"
#include "kernels/cpu/gemm/gemm.h"
#include "kernels/cpu/gemm/pairs.h"

namespace tt::cpu {
namespace widened {

template <class E>
using Lane = std::conditional_t<is_integer<E>, int64, Computed<Real<E>>>;
template <class E>
inline constexpr int64 kParts = is_complex<E> ? 2 : 1;

template <class To, class From>
void cast_row(To* to, const From* from, int64 count) {
  const void* source = from;
  cast_loop(dtype_of<To>, dtype_of<From>)(to, &source, count);
}

template <class E>
Matrix<Lane<E>> widen_rows(Matrix<const E> from, int64 rows, int64 columns,
                           Buffer<Lane<E>>& buffer) {
  const Matrix<Lane<E>> to{buffer.at_least(rows * columns * kParts<E>), columns * kParts<E>};
  for (int64 i = 0; i < rows; ++i) {
    if constexpr (is_half<E>) {
      if (from.column_stride == 1) {
        cast_row(&to(i, 0), &from(i, 0), columns);
        continue;
      }
    }
    for (int64 j = 0; j < columns; ++j) {
      to(i, j * kParts<E>) = cast<Lane<E>>(from(i, j));
      if constexpr (is_complex<E>) to(i, 2 * j + 1) = from(i, j).imag;
    }
  }
  return to;
}

// Keeps the orientation that reads memory in order.
template <class E>
Matrix<const Lane<E>> widen_block(Matrix<const E> from, int64 rows, int64 columns,
                                  Buffer<Lane<E>>& buffer) {
  if constexpr (is_complex<E>) {
    // Contiguous rows are real rows as they lie.
    if (from.column_stride == 1) return {&from.data->real, 2 * from.row_stride};
  }
  if (is_complex<E> || from.row_stride != 1) return widen_rows(from, rows, columns, buffer);
  return widen_rows(from.transposed(), columns, rows, buffer).transposed();
}

// x + iy on the right of a product acts on the pair (real, imag) as [[x, y], [-y, x]].
template <class T>
Matrix<T> widen_right(Matrix<const Complex<T>> from, int64 rows, int64 columns, Buffer<T>& buffer) {
  const Matrix<T> to{buffer.at_least(4 * rows * columns), 2 * columns};
  for (int64 i = 0; i < rows; ++i) {
    for (int64 j = 0; j < columns; ++j) {
      const Complex<T> z = from(i, j);
      to(2 * i, 2 * j) = to(2 * i + 1, 2 * j + 1) = z.real;
      to(2 * i, 2 * j + 1) = z.imag;
      to(2 * i + 1, 2 * j) = -z.imag;
    }
  }
  return to;
}

template <class E>
Matrix<const Lane<E>> widen_right(Matrix<const E> from, int64 rows, int64 columns,
                                  Buffer<Lane<E>>& buffer) {
  return widen_block(from, rows, columns, buffer);
}

template <class E>
void narrow(Matrix<E> to, Matrix<Lane<E>> from, int64 rows, int64 columns) {
  for (int64 i = 0; i < rows; ++i) {
    if constexpr (is_half<E>) {
      cast_row(&to(i, 0), &from(i, 0), columns);
    } else {
      for (int64 j = 0; j < columns; ++j) {
        if constexpr (is_complex<E>) {
          to(i, j) = {from(i, 2 * j), from(i, 2 * j + 1)};
        } else {
          to(i, j) = E(from(i, j));
        }
      }
    }
  }
}

template <class T>
struct Buffers {
  Buffer<T> a, b, c;
  Workspace<T> workspace;
};

template <class E>
void multiply(const Product<E>& product, Buffers<Lane<E>>& buffers) {
  const auto [rows, columns, depth, a, b, c, addend] = product;
  const int64 wide = columns * kParts<E>;
  const Matrix<Lane<E>> sums = addend.data ? widen_rows(addend, rows, columns, buffers.c)
                                           : Matrix<Lane<E>>{buffers.c.at_least(rows * wide), wide};
  // Pairs take half the room of floats.
  const int64 packing = is_same<E, BFloat16> && TT_ACTIVE(pair_microkernel()) ? 2 : 1;
  const int64 step = even_block(
      depth, packing * most(65536 / (most(rows, wide) * kParts<E>), 256 / kParts<E>), 16);
  for (int64 k = 0; k < depth; k += step) {
    const int64 deep = least(step, depth - k);
    Product<Lane<E>> block{rows, wide, deep * kParts<E>, {}, {}, sums};
    if (k || addend.data) block.addend = sums;
    if constexpr (is_same<E, BFloat16>) {
      if (try_by_pairs(block, a.from(0, k), b.from(k, 0), buffers.workspace, buffers.b)) continue;
    }
    block.a = widen_block(a.from(0, k), rows, deep, buffers.a);
    block.b = widen_right(b.from(k, 0), deep, columns, buffers.b);
    gemm_on_this_thread(block, buffers.workspace);
  }
  narrow(c, sums, rows, columns);
}

}  // namespace widened

// The blocks are the same for any number of threads.
template <class E>
void gemm_widened(const Product<E>& first, const Batch& batch) {
  int64 row_block = even_block(first.rows, 512, kTileRows);
  int64 column_block = even_block(first.columns, 256 / widened::kParts<E>, 64);
  // A product of one block would keep only one thread busy.
  const double multiplications = double(first.rows) * double(first.columns) * double(first.depth);
  if (batch.count() == 1 && row_block >= first.rows && column_block >= first.columns &&
      multiplications >= 0x1p21) {
    if (2 * first.rows >= first.columns) {
      row_block = even_block(first.rows, blocks_in(first.rows, 2), kTileRows);
    } else {
      column_block = even_block(first.columns, blocks_in(first.columns, 2), 64);
    }
  }
  const int64 across = blocks_in(first.columns, column_block);
  const int64 parts = blocks_in(first.rows, row_block) * across;
  const int64 work = row_block * least(column_block, first.columns) * least(first.depth, 1 << 20);
  parallel_for(batch.count() * parts, grain_for(work / 16 + 64), [&](int64 begin, int64 end) {
    widened::Buffers<widened::Lane<E>> buffers;
    for (int64 task = begin; task < end; ++task) {
      const int64 row = task % parts / across * row_block, column = task % across * column_block;
      widened::multiply(batch.item(first, task / parts)
                            .part(row, least(row_block, first.rows - row), column,
                                  least(column_block, first.columns - column)),
                        buffers);
    }
  });
}

}  // namespace tt::cpu
