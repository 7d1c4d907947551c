#include "kernels/cpu/sparse/spmm.h"

namespace tt::cpu::TT_ISA {
namespace {

// How many entries ahead the rows of the dense matrix are prefetched.
constexpr int64 kAhead = 16;

bool in_range(const WeightedRows& work, int64 row, int64 column) {
  return uint64(row - work.first_row) < uint64(work.end_row - work.first_row) &&
         uint64(column) < uint64(work.depth);
}

// A branch on each new row would be mispredicted where rows are short.
template <class T>
bool add_to_vector(const WeightedRows work) {
  T* const result = static_cast<T*>(work.result);
  const T *values = static_cast<const T*>(work.values), *dense = static_cast<const T*>(work.dense);
  for (int64 i = work.begin; i < work.end; ++i) {
    const int64 row = work.rows[i], column = work.columns[i];
    if (!in_range(work, row, column)) return false;
    result[row] += values[i] * dense[column];
  }
  return true;
}

// Sums the entries [begin, end) of one row into `kCount` vectors of it, as often as they fit from
// column `at` on, and returns the first column that is left. Listed entries add to what is there.
template <class T, bool kListed, int kBytes, int kCount>
[[gnu::always_inline]] inline int64 sum_vectors(const WeightedRows& work, T* out, int64 begin,
                                                int64 end, int64 at) {
  typedef T Vector __attribute__((vector_size(kBytes), aligned(sizeof(T)), may_alias));
  constexpr int64 kColumns = kBytes / sizeof(T) * kCount;
  const T *values = static_cast<const T*>(work.values), *dense = static_cast<const T*>(work.dense);
  const auto row_of = [&](int64 i) {
    return dense + (kListed ? work.columns[i] : work.short_columns[i]) * work.width + at;
  };
  for (; at + kColumns <= work.width; at += kColumns) {
    Vector* const to = reinterpret_cast<Vector*>(out + at);
    Vector sums[kCount];
#pragma GCC unroll 8
    for (int v = 0; v < kCount; ++v) sums[v] = kListed ? to[v] : Vector{};
    for (int64 i = begin; i < end; ++i) {
      const auto* from = reinterpret_cast<const Vector*>(row_of(i));
      const T* later = row_of(i + kAhead < work.end ? i + kAhead : i);
#pragma GCC unroll 8
      for (int v = 0; v < kCount; ++v) {
        if (v * kBytes % 64 == 0) __builtin_prefetch(later + v * kBytes / sizeof(T));
        sums[v] += values[i] * from[v];
      }
    }
#pragma GCC unroll 8
    for (int v = 0; v < kCount; ++v) to[v] = sums[v];
  }
  return at;
}

template <class T, bool kListed, int kBytes = TT_VECTOR_BYTES>
[[gnu::always_inline]] inline void sum_row(const WeightedRows& work, int64 row, int64 begin,
                                           int64 end, int64 at = 0) {
  constexpr int64 kLanes = kBytes / sizeof(T);
  T* const out = static_cast<T*>(work.result) + row * work.width;
  if (kBytes == TT_VECTOR_BYTES) at = sum_vectors<T, kListed, kBytes, 4>(work, out, begin, end, at);
  at = sum_vectors<T, kListed, kBytes, 2>(work, out, begin, end, at);
  at = sum_vectors<T, kListed, kBytes, 1>(work, out, begin, end, at);
  if constexpr (kLanes > 1) {
    if (at == work.width) return;
    if (!kListed && work.width > kLanes) {
      // The last vector overlaps the one before, and writes the same sums there.
      sum_vectors<T, kListed, kBytes, 1>(work, out, begin, end, work.width - kLanes);
    } else {
      sum_row<T, kListed, kBytes == 16 ? int(sizeof(T)) : 16>(work, row, begin, end, at);
    }
  }
}

template <class T>
bool add_to_matrix(const WeightedRows work) {
  for (int64 begin = work.begin, end = begin; begin < work.end; begin = end) {
    const int64 row = work.rows[begin];
    do {
      if (!in_range(work, row, work.columns[end])) return false;
    } while (++end < work.end && work.rows[end] == row);
    sum_row<T, true>(work, row, begin, end);
  }
  return true;
}

template <class T>
void write_matrix(const WeightedRows work) {
  for (int64 row = work.first_row; row < work.end_row; ++row) {
    sum_row<T, false>(work, row, work.starts[row], work.starts[row + 1]);
  }
}

template <class T>
void write_vector(const WeightedRows work) {
  const T *values = static_cast<const T*>(work.values), *dense = static_cast<const T*>(work.dense);
  for (int64 row = work.first_row; row < work.end_row; ++row) {
    T sum = 0;
    for (int64 i = work.starts[row], end = work.starts[row + 1]; i < end; ++i) {
      sum += values[i] * dense[work.short_columns[i]];
      asm("" : "+r"(i));  // Vectors would be slower, since the terms must be added in order.
    }
    static_cast<T*>(work.result)[row] = sum;
  }
}

// All four add in the order of the entries, so they round alike.
template <class T>
bool sum_as(const WeightedRows& work) {
  if (!work.starts) return work.width > 1 ? add_to_matrix<T>(work) : add_to_vector<T>(work);
  work.width > 1 ? write_matrix<T>(work) : write_vector<T>(work);
  return true;
}

}  // namespace

bool sum_rows(const WeightedRows& work) {
  return work.is_double ? sum_as<double>(work) : sum_as<float>(work);
}

}  // namespace tt::cpu::TT_ISA
