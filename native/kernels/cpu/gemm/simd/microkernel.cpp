#include "kernels/cpu/gemm/microkernel.h"

#include "kernels/cpu/simd/registers.h"

namespace tt::cpu::TT_ISA {
namespace {

using namespace registers;

// Six rows of this many vectors leave just enough registers for a row of b and an element of a.
template <class T>
constexpr int kTileVectors = is_integer<T> ? 1 : kCount / 8;
template <class T>
constexpr int kWidth = kTileVectors<T> * kLanes<T>;

// With `kPairs`, each lane of the factors holds two bfloat16 numbers, and both products are added.
template <bool kPairs, class V>
TT_INLINE V add_product(V a, V b, V sum) {
  if constexpr (!kPairs) return multiply_add(a, b, sum);
#if TT_VECTOR_BYTES == 64
  if constexpr (kPairs) asm("vdpbf16ps %2, %1, %0" : "+v"(sum) : "v"(a), "v"(b));
#endif
  return sum;
}

// The tile whose corner is (row, column). Its last vector has `last_lanes` columns.
template <class T, int kRows, int kVectors, bool kPairs = false>
void multiply_tile(const Product<T>& product, const T* const* a_rows, const int64* depths,
                   const T* b, int64 row, int64 column, int64 last_lanes) {
  constexpr int lanes = kLanes<T>;
  const FirstLanes<T> last(last_lanes);
  const bool ragged = last_lanes < lanes;
  const int64 depth = product.depth, a_step = product.a.column_stride;
  const int64 b_step = product.b.row_stride, c_step = product.c.row_stride;
  T* const c = product.c.data + row * c_step + column;
  const T* a[kRows];
  Vector<T> sums[kRows][kVectors];
  TT_UNROLL for (int i = 0; i < kRows; ++i) {
    a[i] = a_rows[i];
    TT_UNROLL for (int j = 0; j < kVectors; ++j) {
      sums[i][j] = Vector<T>{};
      __builtin_prefetch(c + i * c_step + j * lanes, 1);
    }
  }

  const auto step = [&](int64 k, int64 at, bool masked) __attribute__((always_inline)) {
    Vector<T> across[kVectors];
    TT_UNROLL for (int j = 0; j < kVectors; ++j) {
      const T* from = b + k * b_step + j * lanes;
      across[j] = masked && j == kVectors - 1 ? last.load(from) : load_once(from);
    }
    TT_UNROLL for (int i = 0; i < kRows; ++i) {
      const Vector<T> factor = splat(a[i][at]);
      TT_UNROLL for (int j = 0; j < kVectors; ++j) {
        sums[i][j] = add_product<kPairs>(factor, across[j], sums[i][j]);
      }
    }
  };
  if (!kPairs && depths) {
    for (int64 k = 0; k < depth; ++k) step(k, depths[k], false);
  } else if (!kPairs && ragged) {
    for (int64 k = 0; k < depth; ++k) step(k, k * a_step, true);
  } else {
    for (int64 k = 0; k < depth; ++k) step(k, k * a_step, false);
  }

  if (product.addend.data) {
    const int64 addend_step = product.addend.row_stride;
    const T* addend = product.addend.data + row * addend_step + column;
    TT_UNROLL for (int i = 0; i < kRows; ++i) {
      TT_UNROLL for (int j = 0; j < kVectors; ++j) {
        const T* from = addend + i * addend_step + j * lanes;
        sums[i][j] += j == kVectors - 1 && ragged ? last.load(from) : load(from);
      }
    }
  }
  TT_UNROLL for (int i = 0; i < kRows; ++i) {
    TT_UNROLL for (int j = 0; j < kVectors; ++j) {
      T* to = c + i * c_step + j * lanes;
      j == kVectors - 1 && ragged ? last.store(to, sums[i][j]) : store(to, sums[i][j]);
    }
  }
}

template <class T, bool kPairs,
          class = std::make_integer_sequence<int, kTileRows * kTileVectors<T>>>
struct TileTable;
template <class T, bool kPairs, int... kIndex>
struct TileTable<T, kPairs, std::integer_sequence<int, kIndex...>> {
  static constexpr decltype(&multiply_tile<T, 1, 1>) entries[] = {
      multiply_tile<T, kIndex % kTileRows + 1, kIndex / kTileRows + 1, kPairs>...};
};

// At most one vector of columns and little depth: setting up a tile would cost more than its work.
template <class T>
void multiply_thin(const Product<T>& product) {
  constexpr int kAtOnce = 4;
  const auto [rows, columns, depth, a, b, c, addend] = product;
  // A masked store holds up the loads near it, which in a batch are the next item's.
  if (columns == 1) {
    for (int64 row = 0; row < rows; ++row) {
      Vector<T> sum = {};
      for (int64 k = 0; k < depth; ++k) sum = multiply_add(splat(a(row, k)), splat(b(k, 0)), sum);
      c(row, 0) = addend.data ? sum[0] + addend(row, 0) : sum[0];
    }
    return;
  }
  const FirstLanes<T> some(columns);
  const auto some_rows = [&]<int kRows>(int64 row) __attribute__((always_inline)) {
    Vector<T> sums[kRows] = {};
    for (int64 k = 0; k < depth; ++k) {
      const Vector<T> across = some.load(&b(k, 0));
      TT_UNROLL for (int i = 0; i < kRows; ++i) sums[i] =
          multiply_add(splat(a(row + i, k)), across, sums[i]);
    }
    TT_UNROLL for (int i = 0; i < kRows; ++i) {
      if (addend.data) sums[i] += some.load(&addend(row + i, 0));
    }
    TT_UNROLL for (int i = 0; i < kRows; ++i) some.store(&c(row + i, 0), sums[i]);
  };
  int64 row = 0;
  for (; row + kAtOnce <= rows; row += kAtOnce) some_rows.template operator()<kAtOnce>(row);
  for (; row < rows; ++row) some_rows.template operator()<1>(row);
}

template <class T>
TT_INLINE void prefetch_two_rows(const Product<T>& product, int64 first) {
  for (int64 row = first; row < least(first + 2, product.rows); ++row) {
    for (int64 k = 0; k < product.depth; k += 64 / sizeof(T))
      __builtin_prefetch(&product.a(row, k), 0, 2);
  }
}

template <class T, bool kPairs = false>
void multiply(const Product<T>& product, int64 panel_stride, Offsets offsets) {
  if (!kPairs && product.columns <= kLanes<T> && product.depth <= 8 && !offsets.rows) {
    if (product.columns > 0) multiply_thin(product);
    return;
  }
  // A large `a` comes from beyond the cache, so the next tiles' rows are asked for early.
  const bool fetches_ahead =
      !offsets.rows && product.a.column_stride == 1 && product.rows > 128 && product.depth >= 128;
  for (int64 row = 0, rows; row < product.rows; row += rows) {
    // A tile of one or two rows cannot keep the multipliers busy, so the last two share evenly.
    const int64 left = product.rows - row;
    rows = left <= kTileRows ? left : left < kTileRows + 3 ? 4 : kTileRows;
    const T* a[kTileRows];
    for (int i = 0; i < rows; ++i) {
      a[i] = product.a.data +
             (offsets.rows ? offsets.rows[row + i] : (row + i) * product.a.row_stride);
    }
    for (int64 column = 0, panel = 0; column < product.columns; column += kWidth<T>, ++panel) {
      const int64 columns = least(kWidth<T>, product.columns - column);
      const int64 whole = (columns - 1) / kLanes<T>;
      if (fetches_ahead && panel < 3) prefetch_two_rows(product, row + rows + 2 * panel);
      TileTable<T, kPairs>::entries[whole * kTileRows + rows - 1](
          product, a, offsets.depths, product.b.data + panel * panel_stride, row, column,
          columns - whole * kLanes<T>);
    }
  }
}

// Takes one vector from each row of b in turn, which keeps the most requests to memory in flight.
template <class T>
void stream(const Product<T>& product) {
  const int64 whole =
      product.depth == kStreamDepth ? product.columns - product.columns % kLanes<T> : 0;
  const T *b = product.b.data, *addend = product.addend.data;
  const int64 step = product.b.row_stride;
  T* const c = product.c.data;
  Vector<T> factors[kStreamDepth];
  TT_UNROLL for (int k = 0; k < kStreamDepth; ++k) factors[k] =
      splat(product.a(0, least(k, product.depth - 1)));
  for (int64 j = 0; j < whole; j += kLanes<T>) {
    Vector<T> sum = {};
    TT_UNROLL for (int k = 0; k < kStreamDepth; ++k) sum =
        multiply_add(factors[k], load(b + k * step + j), sum);
    store(c + j, addend ? sum + load(addend + j) : sum);
  }
  multiply(product.part(0, 1, whole, product.columns - whole), kWidth<T>, {});
}

template <class T>
TT_INLINE void finish_dot(const Product<T>& product, int64 row, int64 column, Vector<T> sums) {
  const T sum = sum_of_lanes<T>(sums);
  product.c(row, column) = product.addend.data ? sum + product.addend(row, column) : sum;
}

constexpr int kDotColumns = 4;

// Leaves each element's sum spread over the lanes of a vector.
template <class T, int kRows>
TT_INLINE void add_dots(Vector<T> (&sums)[kRows][kDotColumns], const Product<T>& product, int64 row,
                        int64 column) {
  const T* a[kRows];
  const T* b[kDotColumns];
  TT_UNROLL for (int j = 0; j < kDotColumns; ++j) {
    b[j] = &product.b(0, least(column + j, product.columns - 1));
    TT_UNROLL for (int i = 0; i < kRows; ++i) sums[i][j] = Vector<T>{};
  }
  TT_UNROLL for (int i = 0; i < kRows; ++i) a[i] = &product.a(row + i, 0);
  const int64 depth = product.depth, whole = depth - depth % kLanes<T>;
  const FirstLanes<T> tail(depth - whole);
  const auto step = [&](int64 k, bool masked) __attribute__((always_inline)) {
    Vector<T> along[kRows];
    TT_UNROLL for (int i = 0; i < kRows; ++i) {
      along[i] = masked ? tail.load(a[i] + k) : load_once(a[i] + k);
    }
    TT_UNROLL for (int j = 0; j < kDotColumns; ++j) {
      const Vector<T> down = masked ? tail.load(b[j] + k) : load_once(b[j] + k);
      TT_UNROLL for (int i = 0; i < kRows; ++i) {
        sums[i][j] = multiply_add(along[i], down, sums[i][j]);
      }
    }
  };
  for (int64 k = 0; k < whole; k += kLanes<T>) step(k, false);
  if (whole < depth) step(whole, true);
}

template <class T, int kRows>
void dot_tile(const Product<T>& product, int64 row, int64 column) {
  Vector<T> sums[kRows][kDotColumns];
  add_dots(sums, product, row, column);
  TT_UNROLL for (int j = 0; j < kDotColumns; ++j) {
    if (column + j >= product.columns) break;
    TT_UNROLL for (int i = 0; i < kRows; ++i) finish_dot(product, row + i, column + j, sums[i][j]);
  }
}

// A vector of a single row's results, whose lanes are added up together.
template <class T>
void dot_vector(const Product<T>& product, int64 column) {
  Vector<T> spread[kLanes<T>];
#pragma GCC unroll 1
  for (int first = 0; first < kLanes<T>; first += kDotColumns) {
    Vector<T> sums[1][kDotColumns];
    add_dots(sums, product, 0, column + first);
    TT_UNROLL for (int j = 0; j < kDotColumns; ++j) spread[first + j] = sums[0][j];
  }
  const Vector<T> sums = sums_of_lanes<T>(spread);
  store(&product.c(0, column),
        product.addend.data ? sums + load(&product.addend(0, column)) : sums);
}

template <class T>
void single_dot(const Product<T>& product) {
  constexpr int lanes = kLanes<T>;
  const T *a = product.a.data, *b = product.b.data;
  Vector<T> sums[4] = {};
  int64 k = 0;
  for (; k + 4 * lanes <= product.depth; k += 4 * lanes) {
    TT_UNROLL for (int i = 0; i < 4; ++i) {
      sums[i] = multiply_add(load(a + k + i * lanes), load(b + k + i * lanes), sums[i]);
    }
  }
  for (; k < product.depth; k += lanes) {
    const FirstLanes<T> some(least(lanes, product.depth - k));
    sums[0] = multiply_add(some.load(a + k), some.load(b + k), sums[0]);
  }
  finish_dot(product, 0, 0, (sums[0] + sums[1]) + (sums[2] + sums[3]));
}

template <class T>
void dots(const Product<T>& product) {
  if (product.rows == 1 && product.columns == 1) return single_dot(product);
  int64 column = 0;
  if constexpr (kLanes<T> >= kDotColumns) {
    const bool in_vectors = product.rows == 1 && product.c.column_stride == 1 &&
                            (!product.addend.data || product.addend.column_stride == 1);
    for (; in_vectors && column + kLanes<T> <= product.columns; column += kLanes<T>) {
      dot_vector(product, column);
    }
  }
  for (; column < product.columns; column += kDotColumns) {
    int64 row = 0;
    for (; row + 3 <= product.rows; row += 3) dot_tile<T, 3>(product, row, column);
    if (product.rows - row == 2) dot_tile<T, 2>(product, row, column);
    if (product.rows - row == 1) dot_tile<T, 1>(product, row, column);
  }
}

// With `padded`, each row of `to` is filled up to a whole vector, with zeros or repeats.
template <class T>
TT_INLINE void copy_row(T* to, const T* from, int64 count, bool padded) {
  int64 i = 0;
  for (; i + kLanes<T> <= count; i += kLanes<T>) store(to + i, load(from + i));
  if (i == count) return;
  const FirstLanes<T> tail(count - i);
  padded ? store(to + i, tail.load(from + i)) : tail.store(to + i, tail.load(from + i));
}

// Neither is inlined: a loop around one would keep an address for each row, and spill them all.
template <class T>
[[gnu::noinline]] void transpose_square(T* to, int64 to_step, const T* from, int64 from_step) {
  Vector<T> square[kLanes<T>];
  TT_UNROLL for (int i = 0; i < kLanes<T>; ++i, from += from_step) {
    square[i] = load(from);
    __builtin_prefetch(from + 128 / sizeof(T));
  }
  transpose<T>(square);
  TT_UNROLL for (int i = 0; i < kLanes<T>; ++i, to += to_step) store(to, square[i]);
}

// Reads `wide` runs of `high` elements, and writes `high` runs of `written`.
template <class T>
[[gnu::noinline]] void transpose_part(T* to, int64 to_step, const T* from, int64 from_step,
                                      int64 high, int64 wide, int64 written) {
  const FirstLanes<T> down(high), across(written);
  Vector<T> square[kLanes<T>];
  TT_UNROLL for (int i = 0; i < kLanes<T>; ++i) {
    square[i] = down.load(from);
    from += i + 1 < wide ? from_step : 0;
  }
  transpose<T>(square);
  TT_UNROLL for (int i = 0; i < kLanes<T>; ++i, to += to_step) {
    if (i == high) break;
    across.store(to, square[i]);
  }
}

// The columns of `from` are contiguous, and the rows of `to`.
template <class T>
void copy_transposing(Matrix<T> to, Matrix<const T> from, int64 rows, int64 columns, bool padded) {
  constexpr int lanes = kLanes<T>;
  for (int64 column = 0; column < columns; column += lanes) {
    const int64 wide = least(lanes, columns - column);
    for (int64 row = 0; row < rows; row += lanes) {
      const int64 high = least(lanes, rows - row);
      const T* source = from.data + column * from.column_stride + row;
      T* target = to.data + row * to.row_stride + column;
      if (wide == lanes && high == lanes) {
        transpose_square(target, to.row_stride, source, from.column_stride);
      } else {
        transpose_part(target, to.row_stride, source, from.column_stride, high, wide,
                       padded ? lanes : wide);
      }
    }
  }
}

template <class T>
void copy_into_rows(Matrix<T> to, Matrix<const T> from, int64 rows, int64 columns, bool padded) {
  if (to.column_stride == 1 && from.column_stride == 1) {
    for (int64 i = 0; i < rows; ++i) copy_row(&to(i, 0), &from(i, 0), columns, padded);
  } else if (to.column_stride == 1 && from.row_stride == 1) {
    copy_transposing(to, from, rows, columns, padded);
  } else {
    for (int64 i = 0; i < rows; ++i) {
      if (padded) store(&to(i, (columns - 1) / kLanes<T> * kLanes<T>), Vector<T>{});
      if (to.column_stride == 1 &&
          from.column_stride == 2) {  // as the parts of complex numbers have
        T* __restrict const target = &to(i, 0);
        const T* __restrict const source = &from(i, 0);
        for (int64 j = 0; j < columns; ++j) target[j] = source[2 * j];
      } else {
        for (int64 j = 0; j < columns; ++j) to(i, j) = from(i, j);
      }
    }
  }
}

template <class T>
void copy(Matrix<T> to, Matrix<const T> from, int64 rows, int64 columns) {
  if (to.column_stride == 1 || to.row_stride != 1) {
    return copy_into_rows(to, from, rows, columns, false);
  }
  copy_into_rows(to.transposed(), from.transposed(), columns, rows, false);
}

template <class T>
void pack(T* panels, Matrix<const T> b, int64 depth, int64 columns) {
  // Contiguous rows are read a few at a time from end to end, which the prefetcher can follow.
  const int64 band = b.column_stride == 1 ? 8 : depth;
  for (int64 k = 0; k < depth; k += band) {
    for (int64 column = 0; column < columns; column += kWidth<T>) {
      copy_into_rows<T>({panels + column * depth + k * kWidth<T>, kWidth<T>}, b.from(k, column),
                        least(band, depth - k), least(kWidth<T>, columns - column), true);
    }
  }
}

}  // namespace

MultiplyPairs pair_microkernel() {
#if TT_VECTOR_BYTES == 64
  // The instruction doubles the rate on AMD's processors. It has not been timed on others.
  if (__builtin_cpu_supports("avx512bf16") && __builtin_cpu_is("amd")) return multiply<float, true>;
#endif
  return nullptr;
}

template <class T>
const Microkernels<T>& microkernels_of() {
  // About half the second-level cache of the processors that have this instruction set.
  constexpr int64 cache_bytes = TT_VECTOR_BYTES == 64 ? 512 << 10 : 192 << 10;
  static constexpr Microkernels<T> routines{kLanes<T>,   kWidth<T>, cache_bytes / sizeof(T),
                                            multiply<T>, dots<T>,   stream<T>,
                                            pack<T>,     copy<T>};
  return routines;
}
template const Microkernels<float>& microkernels_of();
template const Microkernels<double>& microkernels_of();
template const Microkernels<int64>& microkernels_of();

}  // namespace tt::cpu::TT_ISA
