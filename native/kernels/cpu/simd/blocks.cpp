#include "kernels/cpu/blocks.h"

#include <utility>

#include "kernels/cpu/simd/loop.h"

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
    __builtin_memcpy(to, from, count * kSize);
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

template <class T>
[[gnu::noinline]] void move_runs(Block to, Block from, int64 columns, int64 rows) {
  if (columns < 8 && rows > columns) {
    to = {to.data, to.row_stride, to.column_stride};
    from = {from.data, from.row_stride, from.column_stride};
    const int64 short_side = columns;
    columns = rows;
    rows = short_side;
  }
  for (int64 row = 0; row < rows; ++row) {
    move_run<T>(to.data + row * to.row_stride, to.column_stride, from.data + row * from.row_stride,
                from.column_stride, columns);
  }
}

template <class T>
constexpr int kSquare = TT_VECTOR_BYTES / sizeof(T) < 16 ? TT_VECTOR_BYTES / sizeof(T) : 16;

// Interleaving the first half of the rows with the second, log2(n) times, transposes them.
template <class T, int... kLane>
TT_INLINE void transpose_square(char* to, int64 to_stride, const char* from, int64 from_stride,
                                std::integer_sequence<int, kLane...>) {
  constexpr int n = kSquare<T>;
  typedef T Row __attribute__((vector_size(n * sizeof(T))));
  Row rows[n], mixed[n];
  (__builtin_memcpy(&rows[kLane], from + kLane * from_stride, sizeof(Row)), ...);
#pragma GCC unroll 4
  for (int stage = 1; stage < n; stage *= 2) {
#pragma GCC unroll 8
    for (int i = 0; i < n / 2; ++i) {
      const Row a = rows[i], b = rows[i + n / 2];
      mixed[2 * i] = __builtin_shufflevector(a, b, (kLane / 2 + kLane % 2 * n)...);
      mixed[2 * i + 1] = __builtin_shufflevector(a, b, (kLane / 2 + kLane % 2 * n + n / 2)...);
    }
    ((rows[kLane] = mixed[kLane]), ...);
  }
  (__builtin_memcpy(to + kLane * to_stride, &rows[kLane], sizeof(Row)), ...);
}

// The last square of a side overlaps the one before it, which spares a scalar edge.
template <class T>
void transpose(Block to, Block from, int64 columns, int64 rows) {
  constexpr int64 n = kSquare<T>, kSize = sizeof(T);
  for (int64 next_column = 0; next_column < columns; next_column += n) {
    const int64 column = next_column + n <= columns ? next_column : columns - n;
    for (int64 next_row = 0; next_row < rows; next_row += n) {
      const int64 row = next_row + n <= rows ? next_row : rows - n;
      transpose_square<T>(to.data + row * to.row_stride + column * kSize, to.row_stride,
                          from.data + column * from.column_stride + row * kSize, from.column_stride,
                          std::make_integer_sequence<int, n>());
    }
  }
}

template <class T>
void move_block(const Block& to, const Block& from, int64 columns, int64 rows) {
  constexpr int64 kSize = sizeof(T);
  if constexpr (kSize <= 8) {
    if (to.column_stride == kSize && from.row_stride == kSize && from.column_stride != 0 &&
        columns >= kSquare<T> && rows >= kSquare<T>) {
      return transpose<T>(to, from, columns, rows);
    }
  }
  move_runs<T>(to, from, columns, rows);
}

}  // namespace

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
