// The GEMM microkernels, on which matrix products, convolution and attention are built. They are
// SIMD routines for blocks that fit in cache, compiled per instruction set for float, double and
// int64. None of them uses threads.
#pragma once

#include "core/numbers.h"
#include "kernels/cpu/isa.h"

namespace tt::cpu {

template <class T>
struct Matrix {
  T* data = nullptr;
  int64 row_stride = 0;
  int64 column_stride = 1;

  TT_INLINE T& operator()(int64 row, int64 column) const {
    return data[row * row_stride + column * column_stride];
  }
  TT_INLINE Matrix from(int64 row, int64 column) const {
    return {data ? &(*this)(row, column) : nullptr, row_stride, column_stride};
  }
  TT_INLINE Matrix transposed() const { return {data, column_stride, row_stride}; }
  TT_INLINE operator Matrix<const T>() const { return {data, row_stride, column_stride}; }
};

// c = addend + a b, where a is rows x depth and b is depth x columns.
template <class T>
struct Product {
  int64 rows, columns, depth;
  Matrix<const T> a, b;
  Matrix<T> c;
  Matrix<const T> addend = {};  // optional; may be c itself

  TT_INLINE Product part(int64 row, int64 row_count, int64 column, int64 column_count) const {
    return {row_count,
            column_count,
            depth,
            a.from(row, 0),
            b.from(0, column),
            c.from(row, column),
            addend.from(row, column)};
  }
  TT_INLINE Product transposed() const {
    return {
        columns, rows, depth, b.transposed(), a.transposed(), c.transposed(), addend.transposed()};
  }
};

// Replaces the strides of `a`: its element (i, k) is data[rows[i] + depths[k]]. This is how a
// convolution reads its windows where they lie.
struct Offsets {
  const int64* rows = nullptr;
  const int64* depths = nullptr;
};

inline constexpr int kTileRows = 6;
inline constexpr int kStreamDepth = 8;

template <class T>
struct Microkernels {
  int64 lanes;        // elements in a vector
  int64 width;        // columns in a tile, and so in a panel
  int64 cache_items;  // how much of b to keep packed at a time

  // The rows of b, c and the addend must be contiguous. Each `width` columns of b start
  // `panel_stride` after the last; with offsets, b must be packed. Each element is one chain of
  // multiply-adds in order of depth, so it does not depend on how a product is cut into parts.
  void (*multiply)(const Product<T>& product, int64 panel_stride, Offsets offsets);
  // For few rows, where the rows of a and the columns of b are contiguous.
  void (*dots)(const Product<T>& product);
  // For one row, a depth of at most kStreamDepth, and long contiguous rows of b.
  void (*stream)(const Product<T>& product);
  // Writes panels of depth x width elements, one after the other, padded to whole vectors.
  void (*pack)(T* panels, Matrix<const T> b, int64 depth, int64 columns);
  // Any strides; quick if each matrix is contiguous one way or the other.
  void (*copy)(Matrix<T> to, Matrix<const T> from, int64 rows, int64 columns);

  TT_INLINE int64 packed_size(int64 depth, int64 columns) const {
    return (columns + width - 1) / width * width * depth;
  }
  // `product.b` is ignored in favour of what `pack` wrote.
  TT_INLINE void multiply_packed(Product<T> product, const T* panels, Offsets offsets = {}) const {
    product.b = {panels, width};
    multiply(product, product.depth * width, offsets);
  }
};

TT_DECLARE_PER_ISA(template <class T> const Microkernels<T>& microkernels_of();)

// As `multiply` with a packed b, where each element of a and b is the bits of two bfloat16 numbers
// that follow each other in depth. It takes subnormal numbers for zero. Null unless the processor
// has a quick instruction for that.
using MultiplyPairs = decltype(Microkernels<float>::multiply);
TT_DECLARE_PER_ISA(MultiplyPairs pair_microkernel();)

template <class T>
TT_INLINE const Microkernels<T>& active_microkernels() {
  return TT_ACTIVE(microkernels_of<T>());
}

TT_INLINE constexpr int64 least(int64 a, int64 b) { return a < b ? a : b; }
TT_INLINE constexpr int64 most(int64 a, int64 b) { return a > b ? a : b; }
TT_INLINE constexpr int64 blocks_in(int64 count, int64 block) {
  return (count + block - 1) / block;
}
// The size of the fewest equal blocks, each of at most about `limit`, that cover `count`.
TT_INLINE constexpr int64 even_block(int64 count, int64 limit, int64 multiple = 1) {
  return blocks_in(blocks_in(most(count, 1), blocks_in(most(count, 1), limit)), multiple) *
         multiple;
}

}  // namespace tt::cpu
