// A quicksort of integer keys in SIMD registers. Equal keys cannot be told apart, so a stable
// order comes from making each element's position the low bits of its key.
#pragma once

#include "core/numbers.h"
#include "kernels/cpu/isa.h"

namespace tt::cpu {

// Two positions must fit in one key.
inline constexpr int64 kLongestKeyedRow = int64(1) << 31;

// Keys on their way to `sorted`, which is one of the two buffers.
template <class Key>
struct Unsorted {
  Key *keys, *spare, *sorted;
  int64 count;
  bool pivot_was_poor = false;
};

// Sorts in place, on several threads if there are enough keys. For int32 and int64.
template <class Key>
void sort_keys(Key* keys, Key* spare, int64 count);

// `split` leaves the lower keys in `part` and returns the higher ones; `finish` sorts a part.
TT_DECLARE_PER_ISA(template <class Key> struct Quicksort {
  static Unsorted<Key> split(Unsorted<Key> & part);
  static void finish(Unsorted<Key> part);
};)

// Limits on `RowSort::candidates`.
inline constexpr int64 kMostWantedAtOnce = 32, kMostCandidates = 256;

// For float, double and int64. `spare` has room for `length` of the results.
TT_DECLARE_PER_ISA(template <class T> struct RowSort {
  static void positions(int64 * positions, int64 * spare, const T* x, int64 length,
                        bool descending);
  // Lists, in order, a few positions that include those of the first `wanted` in sorted order.
  // Returns how many, or 0 if that would take more than `kMostCandidates`.
  static int64 candidates(int64 * positions, const T* x, int64 length, int64 wanted,
                          bool descending);
  static void values(T * values, void* spare, const T* x, int64 length);
};)

}  // namespace tt::cpu
