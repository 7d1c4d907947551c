#include "kernels/cpu/sparse_rows.h"

namespace tt::cpu::TT_ISA {
namespace {

// How many entries ahead their rows of the dense matrix are fetched.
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

template <class T>
bool add_runs_to_vector(const WeightedRows work) {
  T* const result = static_cast<T*>(work.result);
  const T *values = static_cast<const T*>(work.values), *dense = static_cast<const T*>(work.dense);
  for (int64 i = work.begin; i < work.end;) {
    const int64 row = work.rows[i];
    if (!in_range(work, row, 0)) return false;
    T sum = result[row];
    do {
      const int64 column = work.columns[i];
      if (uint64(column) >= uint64(work.depth)) return false;
      sum += values[i] * dense[column];
    } while (++i < work.end && work.rows[i] == row);
    result[row] = sum;
  }
  return true;
}

// Adds the entries [begin, end) of one row to `kCount` vectors of it, as often as they fit from
// column `at` on. Returns the first column that is left.
template <class T, int kBytes, int kCount>
[[gnu::always_inline]] inline int64 add_vectors(const WeightedRows& work, T* out, int64 begin,
                                                int64 end, int64 at) {
  typedef T Vector __attribute__((vector_size(kBytes), aligned(sizeof(T)), may_alias));
  constexpr int64 kColumns = kBytes / sizeof(T) * kCount;
  const T *values = static_cast<const T*>(work.values), *dense = static_cast<const T*>(work.dense);
  for (; at + kColumns <= work.width; at += kColumns) {
    Vector sums[kCount];
#pragma GCC unroll 8
    for (int v = 0; v < kCount; ++v) sums[v] = reinterpret_cast<Vector*>(out + at)[v];
    for (int64 i = begin; i < end; ++i) {
      const auto* from = reinterpret_cast<const Vector*>(dense + work.columns[i] * work.width + at);
      const T* later = dense + work.columns[i + kAhead < work.end ? i + kAhead : i] * work.width + at;
#pragma GCC unroll 8
      for (int v = 0; v < kCount; ++v) {
        if (v * kBytes % 64 == 0) __builtin_prefetch(later + v * kBytes / sizeof(T));
        sums[v] += values[i] * from[v];
      }
    }
#pragma GCC unroll 8
    for (int v = 0; v < kCount; ++v) reinterpret_cast<Vector*>(out + at)[v] = sums[v];
  }
  return at;
}

template <class T>
bool add_to_matrix(const WeightedRows work) {
  for (int64 begin = work.begin, end = begin; begin < work.end; begin = end) {
    const int64 row = work.rows[begin];
    do {
      if (!in_range(work, row, work.columns[end])) return false;
    } while (++end < work.end && work.rows[end] == row);
    T* const out = static_cast<T*>(work.result) + row * work.width;
    int64 at = add_vectors<T, TT_VECTOR_BYTES, 4>(work, out, begin, end, 0);
    at = add_vectors<T, TT_VECTOR_BYTES, 2>(work, out, begin, end, at);
    at = add_vectors<T, TT_VECTOR_BYTES, 1>(work, out, begin, end, at);
    at = add_vectors<T, 16, 1>(work, out, begin, end, at);
    add_vectors<T, sizeof(T), 1>(work, out, begin, end, at);
  }
  return true;
}

// All three add in the order of the entries, so they round alike.
template <class T>
bool add_as(const WeightedRows& work) {
  if (work.width > 1) return add_to_matrix<T>(work);
  const bool long_rows = work.end - work.begin > 16 * (work.end_row - work.first_row);
  return long_rows ? add_runs_to_vector<T>(work) : add_to_vector<T>(work);
}

}  // namespace

bool add_weighted_rows(const WeightedRows& work) {
  return work.is_double ? add_as<double>(work) : add_as<float>(work);
}

}  // namespace tt::cpu::TT_ISA
