#include "kernels/cpu/gemm/half_microkernel.h"

#include "kernels/cpu/simd/registers.h"

namespace tt::cpu::TT_ISA {
namespace {

using namespace registers;

constexpr int kFloats = kLanes<float>, kRun = 2 * kFloats;
static_assert(kHalfRun % kRun == 0);

// A run of elements as floats, in the order that is quickest to make: see `place_in_run`.
struct WideRun {
  Vector<float> first, second;
};

template <class E>
TT_INLINE int64 place_in_run(int64 i) {
  return is_same<E, BFloat16> ? i / 2 + i % 2 * kFloats : i;
}

// A bfloat16 is the upper half of a float, so a shift and a mask give the even and the odd ones.
TT_INLINE WideRun load_run(const BFloat16* from) {
  Vector<uint32> pairs;
  __builtin_memcpy(&pairs, from, sizeof pairs);
  return {Vector<float>(pairs << 16), Vector<float>(pairs & 0xffff0000u)};
}

TT_INLINE Vector<float> load_widened(const Half* from) {
  Vector<float> wide;
#if TT_VECTOR_BYTES > 16
  // Every processor with AVX2 has this instruction, although the compiler's flags leave it out.
  asm("vcvtph2ps %1, %0" : "=v"(wide) : "m"(*reinterpret_cast<const Half(*)[kFloats]>(from)));
#else
  TT_UNROLL for (int i = 0; i < kFloats; ++i) wide[i] = widen(from[i]);
#endif
  return wide;
}

TT_INLINE WideRun load_run(const Half* from) {
  return {load_widened(from), load_widened(from + kFloats)};
}

// At most a run of elements that lie `stride` apart, and then zeros.
template <class E>
[[gnu::noinline]] WideRun load_some(const E* from, int64 stride, int64 count) {
  E run[kRun] = {};
  for (int64 i = 0; i < least(count, kRun); ++i) run[i] = from[i * stride];
  return load_run(run);
}

template <class E>
TT_INLINE void finish(const Product<E>& product, int64 row, int64 column, float sum) {
  if (product.addend.data) sum += widen(product.addend(row, column));
  product.c(row, column) = cast<E>(sum);
}

constexpr int kDotColumns = 4;

template <class E, int kRows>
void dot_tile(const Product<E>& product, const float* a, int64 a_stride, int64 row, int64 column) {
  // One row needs a second sum in each column to keep the multipliers busy.
  constexpr int kSums = kRows == 1 ? 2 : 1;
  const E* b[kDotColumns];
  Vector<float> sums[kRows][kDotColumns][kSums] = {};
  TT_UNROLL for (int j = 0; j < kDotColumns; ++j) {
    b[j] = &product.b(0, least(column + j, product.columns - 1));
  }
  a += row * a_stride;
  const int64 depth = product.depth, next_tile = kDotColumns * product.b.column_stride;
  const auto add = [&](int64 k, int j, WideRun run) __attribute__((always_inline)) {
    TT_UNROLL for (int i = 0; i < kRows; ++i) {
      Vector<float>&first = sums[i][j][0], &second = sums[i][j][kSums - 1];
      first = multiply_add(load(a + i * a_stride + k), run.first, first);
      second = multiply_add(load(a + i * a_stride + k + kFloats), run.second, second);
    }
  };
  // The ragged end goes first, while no sum has to be kept across a call.
  const int64 whole = depth - depth % kRun;
  if (whole < depth) {
    WideRun ends[kDotColumns];
    for (int j = 0; j < kDotColumns; ++j) ends[j] = load_some(b[j] + whole, 1, depth - whole);
    TT_UNROLL for (int j = 0; j < kDotColumns; ++j) add(whole, j, ends[j]);
  }
  for (int64 k = 0; k < whole; k += kRun) {
    TT_UNROLL for (int j = 0; j < kDotColumns; ++j) {
      // The columns are too short for the processor to learn to fetch them ahead.
      __builtin_prefetch(b[j] + k + next_tile);
      add(k, j, load_run(b[j] + k));
    }
  }
  TT_UNROLL for (int j = 0; j < kDotColumns; ++j) {
    if (column + j >= product.columns) break;
    TT_UNROLL for (int i = 0; i < kRows; ++i) {
      const Vector<float> sum = kSums == 1 ? sums[i][j][0] : sums[i][j][0] + sums[i][j][kSums - 1];
      finish(product, row + i, column + j, sum_of_lanes<float>(sum));
    }
  }
}

// Adds to one row's `sums` the products of `kDepth` rows of b, from row `k` on.
template <class E, int kDepth>
void stream_rows(const Product<E>& product, float* sums, int64 row, int64 k) {
  Vector<float> factors[kDepth];
  TT_UNROLL for (int i = 0; i < kDepth; ++i) factors[i] = splat(widen(product.a(row, k + i)));
  const E* const b = &product.b(k, 0);
  const int64 step = product.b.row_stride, columns = product.columns;
  const auto add = [&](int64 j, bool whole) __attribute__((always_inline)) {
    Vector<float> first = load(sums + j), second = load(sums + j + kFloats);
    TT_UNROLL for (int i = 0; i < kDepth; ++i) {
      const E* from = b + i * step + j;
      __builtin_prefetch(from + kDepth * step);
      const WideRun run = whole ? load_run(from) : load_some(from, 1, columns - j);
      first = multiply_add(factors[i], run.first, first);
      second = multiply_add(factors[i], run.second, second);
    }
    store(sums + j, first);
    store(sums + j + kFloats, second);
  };
  int64 j = 0;
  for (; j + kRun <= columns; j += kRun) add(j, true);
  if (j < columns) add(j, false);
}

}  // namespace

template <class E>
void HalfMicrokernels<E>::dots(const Product<E>& product, float* room) {
  const int64 padded = blocks_in(product.depth, kRun) * kRun, step = product.a.column_stride;
  for (int64 row = 0; row < product.rows; ++row) {
    for (int64 k = 0; k < product.depth; k += kRun) {
      const E* from = &product.a(row, k);
      const int64 left = product.depth - k;
      const WideRun run = step == 1 && left >= kRun ? load_run(from) : load_some(from, step, left);
      store(room + row * padded + k, run.first);
      store(room + row * padded + k + kFloats, run.second);
    }
  }
  for (int64 column = 0; column < product.columns; column += kDotColumns) {
    int64 row = 0;
    for (; row + 2 <= product.rows; row += 2) dot_tile<E, 2>(product, room, padded, row, column);
    if (row < product.rows) dot_tile<E, 1>(product, room, padded, row, column);
  }
}

template <class E>
void HalfMicrokernels<E>::stream(const Product<E>& product, float* room) {
  constexpr int kDepth = 4;
  const int64 padded = blocks_in(product.columns, kRun) * kRun;
  __builtin_memset(room, 0, product.rows * padded * sizeof(float));
  for (int64 k = 0; k < product.depth;) {
    const bool several = k + kDepth <= product.depth;
    for (int64 row = 0; row < product.rows; ++row) {
      (several ? stream_rows<E, kDepth> : stream_rows<E, 1>)(product, room + row * padded, row, k);
    }
    k += several ? kDepth : 1;
  }
  for (int64 row = 0; row < product.rows; ++row) {
    for (int64 j = 0; j < product.columns; ++j) {
      finish(product, row, j, room[row * padded + j - j % kRun + place_in_run<E>(j % kRun)]);
    }
  }
}

template struct HalfMicrokernels<Half>;
template struct HalfMicrokernels<BFloat16>;

}  // namespace tt::cpu::TT_ISA
