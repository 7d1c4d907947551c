#include "kernels/cpu/blocks.h"

#include <utility>

#include "kernels/cpu/simd/loop.h"
#include "kernels/cpu/simd/registers.h"

namespace tt::cpu::TT_ISA {
namespace {

// A complex number is aligned only as its parts are, so elements move by memcpy.
template <class T>
TT_INLINE T read(const char* at) {
  T value;
  __builtin_memcpy(&value, at, sizeof value);
  return value;
}

template <class T>
TT_INLINE void write(char* at, T value) {
  __builtin_memcpy(at, &value, sizeof value);
}

template <class T>
TT_INLINE void move_strided(char* to, int64 to_stride, const char* from, int64 from_stride,
                            int64 count) {
  TT_INDEPENDENT
  for (int64 i = 0; i < count; ++i) write(to + i * to_stride, read<T>(from + i * from_stride));
}

// The common strides are spelled out, so that each gets vector code of its own.
template <class T>
TT_INLINE void move_run(char* to, int64 to_stride, const char* from, int64 from_stride,
                        int64 count) {
  constexpr int64 kSize = sizeof(T);
  if (to_stride != kSize) {
    move_strided<T>(to, to_stride, from, from_stride, count);
  } else if (from_stride == kSize) {
    copy_bytes(to, from, count * kSize);
  } else if (from_stride == 0) {
    const T value = read<T>(from);
    // A loop of one store runs at half speed wherever the linker lays it across two cache lines.
#pragma GCC unroll 4
    for (int64 i = 0; i < count; ++i) write(to + i * kSize, value);
  } else if (from_stride == -kSize) {
    move_strided<T>(to, kSize, from, -kSize, count);
  } else if (from_stride == 2 * kSize) {
    move_strided<T>(to, kSize, from, 2 * kSize, count);
  } else {
    move_strided<T>(to, kSize, from, from_stride, count);
  }
}

TT_INLINE Block turned(Block block) { return {block.data, block.row_stride, block.column_stride}; }

template <class T>
[[gnu::noinline]] void move_runs(Block to, Block from, int64 columns, int64 rows) {
  if (columns < 8 && rows > columns) {
    to = turned(to);
    from = turned(from);
    const int64 short_side = columns;
    columns = rows;
    rows = short_side;
  }
  for (int64 row = 0; row < rows; ++row) {
    move_run<T>(to.data + row * to.row_stride, to.column_stride, from.data + row * from.row_stride,
                from.column_stride, columns);
  }
}

// Shuffles are cheap only within 16 bytes. So a vector is loaded in pieces of that size, and a
// square of `kSide` is transposed in each piece at once.
template <class T>
constexpr int kSide = 16 / sizeof(T);
template <class T>
constexpr int kColumns = kSide<T> * (TT_VECTOR_BYTES > 16 ? 2 : 1);

// The lane of two vectors that interleaving the lower or upper halves of their pieces puts here.
template <class T>
consteval int interleaved(int lane, bool upper) {
  constexpr int n = kSide<T>;
  return lane / n * n + lane % n / 2 + upper * n / 2 + lane % 2 * kColumns<T>;
}

// Interleaving the first half of the vectors with the second, log2(n) times, transposes them.
template <class T, int... kLane>
TT_INLINE void transpose_squares(char* to, int64 to_stride, const char* from, int64 from_stride,
                                 std::integer_sequence<int, kLane...>) {
  constexpr int n = kSide<T>;
  typedef T Row __attribute__((vector_size(kColumns<T> * sizeof(T))));
  Row rows[n], mixed[n];
#pragma GCC unroll 16
  for (int i = 0; i < n; ++i, from += from_stride) {
#if TT_VECTOR_BYTES > 16
    rows[i] = Row(_mm256_loadu2_m128i(reinterpret_cast<const __m128i*>(from + n * from_stride),
                                      reinterpret_cast<const __m128i*>(from)));
#else
    __builtin_memcpy(&rows[i], from, sizeof(Row));
#endif
  }
#pragma GCC unroll 4
  for (int stage = 1; stage < n; stage *= 2) {
#pragma GCC unroll 8
    for (int i = 0; i < n / 2; ++i) {
      const Row a = rows[i], b = rows[i + n / 2];
      mixed[2 * i] = __builtin_shufflevector(a, b, interleaved<T>(kLane, false)...);
      mixed[2 * i + 1] = __builtin_shufflevector(a, b, interleaved<T>(kLane, true)...);
    }
#pragma GCC unroll 16
    for (int i = 0; i < n; ++i) rows[i] = mixed[i];
  }
#pragma GCC unroll 16
  for (int i = 0; i < n; ++i, to += to_stride) __builtin_memcpy(to, &rows[i], sizeof(Row));
}

// With 64-byte vectors a whole square reads and writes whole cache lines.
template <class T>
constexpr bool kHasWholeSquares = TT_VECTOR_BYTES == 64 && sizeof(T) >= 4;

// Not inlined: a loop around it would keep an address for each row, and spill them all.
template <class T>
[[gnu::noinline]] void transpose_whole_square(char* to, int64 to_stride, const char* from,
                                              int64 from_stride) {
  using V = registers::Vector<T>;
  V square[registers::kLanes<T>];
  TT_UNROLL for (V& row : square) row = read<V>(from), from += from_stride;
  registers::transpose<T>(square);
  TT_UNROLL for (V& row : square) write(to, row), to += to_stride;
}

// The last squares of a side overlap those before them, which spares a scalar edge.
template <class T, bool kWhole = false>
[[gnu::noinline]] void transpose(Block to, Block from, int64 columns, int64 rows) {
  constexpr int kHigh = kWhole ? registers::kLanes<T> : kSide<T>,
                kWide = kWhole ? kHigh : kColumns<T>;
  if constexpr (!kWhole && kHasWholeSquares<T>) {
    if (math::at_most(columns, rows) >= registers::kLanes<T>) {
      return transpose<T, true>(to, from, columns, rows);
    }
  }
  // The inner loop finishes cache lines on the side where they lie further apart.
  const bool along_rows = math::abs(to.row_stride) + kWhole > math::abs(from.column_stride);
  const int64 across = to.column_stride, down = from.row_stride;
  const int64 outer = along_rows ? rows : columns, inner = along_rows ? columns : rows;
  const int64 outer_step = along_rows ? kHigh : kWide;
  const int64 inner_step = along_rows ? kWide : kHigh;
  const int64 to_outer = along_rows ? to.row_stride : across;
  const int64 to_inner = along_rows ? across : to.row_stride;
  const int64 from_outer = along_rows ? down : from.column_stride;
  const int64 from_inner = along_rows ? from.column_stride : down;
  for (int64 next_i = 0; next_i < outer; next_i += outer_step) {
    const int64 i = math::at_most(next_i, outer - outer_step);
    for (int64 next_j = 0; next_j < inner; next_j += inner_step) {
      const int64 j = math::at_most(next_j, inner - inner_step);
      char* const target = to.data + i * to_outer + j * to_inner;
      const char* const source = from.data + i * from_outer + j * from_inner;
      if constexpr (kWhole) {
        transpose_whole_square<T>(target, to.row_stride, source, from.column_stride);
      } else {
        transpose_squares<T>(target, to.row_stride, source, from.column_stride,
                             std::make_integer_sequence<int, kColumns<T>>());
      }
    }
  }
}

template <class T>
void move_block(const Block& to, const Block& from, int64 columns, int64 rows) {
  constexpr int64 kSize = sizeof(T);
  if constexpr (kSize <= 8) {
    if (to.column_stride == kSize && from.row_stride == -kSize) {
      const auto upside_down = [&](const Block& block) {
        return Block{block.data + (rows - 1) * block.row_stride, block.column_stride,
                     -block.row_stride};
      };
      return move_block<T>(upside_down(to), upside_down(from), columns, rows);
    }
    if (to.column_stride == kSize && from.row_stride == kSize && from.column_stride != 0 &&
        columns >= kColumns<T> && rows >= kSide<T>) {
      return transpose<T>(to, from, columns, rows);
    }
    if (to.row_stride == kSize && from.column_stride == kSize && rows >= kColumns<T> &&
        columns >= kSide<T>) {
      return transpose<T>(turned(to), turned(from), rows, columns);
    }
  }
  move_runs<T>(to, from, columns, rows);
}

}  // namespace

// `bytes` is at least four vectors. The last four overlap those before them.
void copy_vectors(char* to, const char* from, int64 bytes) {
  typedef char Vector __attribute__((vector_size(TT_VECTOR_BYTES), aligned(1), may_alias));
  constexpr int64 kStep = 4 * sizeof(Vector);
  for (int64 next = 0; next < bytes; next += kStep) {
    const int64 at = math::at_most(next, bytes - kStep);
    const Vector* source = reinterpret_cast<const Vector*>(from + at);
    Vector* target = reinterpret_cast<Vector*>(to + at);
    const Vector a = source[0], b = source[1], c = source[2], d = source[3];
    target[0] = a, target[1] = b, target[2] = c, target[3] = d;
  }
}

MoveBlock block_mover(int64 item_size) {
  switch (item_size) {
    case 1:
      return move_block<uint8>;
    case 2:
      return move_block<uint16>;
    case 4:
      return move_block<uint32>;
    case 8:
      return move_block<uint64>;
    default:
      return move_block<Complex<uint64>>;
  }
}

}  // namespace tt::cpu::TT_ISA
