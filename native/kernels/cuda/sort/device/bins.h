#pragma once

#include "kernels/cuda/device/elements.h"
#include "kernels/formulas/sort/ordering.h"

namespace tt::cuda {

struct SearchSorted {
  int64* result;
  Rows sorted;
  Elements values;
  int64 length;
  Divisor values_per_row;
  bool right;

  template <class T>
  struct Loaded {
    Rows::Row row;
    TT_INLINE Computed<T> operator[](int64 i) const { return load<T>(row[i]); }
  };

  template <class T>
  TT_INLINE void each(int64 i) const {
    int64 row = i;
    values_per_row.split(row);
    result[i] = math::insertion_point(Loaded<T>{sorted[row]}, length, load<T>(values[i]), right);
  }
};

// T is int64 without weights, and double with them.
struct CountBins {
  Elements totals;
  int64 size;
  const int64* bins;
  Elements weights;

  template <class T>
  TT_INLINE void each(int64 i) const {
    if (uint64(bins[i]) >= uint64(size)) return;
    add_atomically(reinterpret_cast<T*>(totals[bins[i]]), weights ? read<T>(weights[i]) : T(1));
  }
};

struct FindBins {
  int64* result;
  Elements input;
  const char* edges;  // in the computed type
  int64 count;
  bool evenly;

  template <class T>
  TT_INLINE void each(int64 i) const {
    result[i] =
        math::bin_of(load<T>(input[i]), reinterpret_cast<const Computed<T>*>(edges), count, evenly);
  }
};

}  // namespace tt::cuda
