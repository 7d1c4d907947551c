// How a kernel finds a tensor's elements.
#pragma once

#include "kernels/cuda/device/threads.h"
#ifndef TT_PROGRAM
#include "core/storage.h"
#endif

namespace tt::cuda {

// Divides numbers below 2^31 by multiplying (Granlund and Montgomery, 1994).
struct Divisor {
  int64 value;
  uint32 multiplier, shift;

  // Leaves the quotient in `n`, which is not negative, and gives the remainder.
  TT_INLINE int64 split(int64& n) const {
    if ((n | value) >> 31) {
      const int64 whole = n;
      n = uint64(whole) / uint64(value);
      return whole - n * value;
    }
    const uint32 whole = uint32(n);
    const uint32 quotient = (uint32(uint64(whole) * multiplier >> 32) + whole) >> shift;
    n = quotient;
    return whole - quotient * uint32(value);
  }
};

// Foreign memory may hold any byte where a bool is expected.
template <class T>
TT_INLINE T read(const char* address) {
  if constexpr (is_bool<T>) {
    return *address != 0;
  } else {
    return *reinterpret_cast<const T*>(address);
  }
}

template <class T>
TT_INLINE Computed<T> load(const char* address) {
  return convert<Computed<T>>(read<T>(address));
}

template <class T, class From>
TT_INLINE void store(char* address, From value) {
  *reinterpret_cast<T*>(address) = convert<T>(value);
}

// Elements by their place in row-major order. Strides count bytes. An absent tensor has no `data`.
struct Elements {
  struct Axis {
    Divisor size;
    int64 stride;
  };
  static constexpr int kNearAxes = 3;

  char* data;
  int64 outer_stride;
  int inner_axes;
  int item_size;
  Axis near_axes[kNearAxes];  // innermost first
  const Axis* far_axes;       // the rest, in GPU memory
#ifdef TT_PROGRAM
  void* far_storage;
#else
  Ref<Storage> far_storage;
#endif

  TT_INLINE int64 offset(int64 i) const {
    int64 bytes = 0;
    TT_NO_UNROLL
    for (int k = 0; k < inner_axes; ++k) {
      Axis axis;
      if (k < kNearAxes) {
        axis = near_axes[k];
      } else {
        axis = far_axes[k - kNearAxes];
      }
      bytes += axis.size.split(i) * axis.stride;
    }
    return bytes + i * outer_stride;
  }
  TT_INLINE char* operator[](int64 i) const { return data + offset(i); }
  TT_INLINE int64 inner_stride() const { return inner_axes ? near_axes[0].stride : outer_stride; }
  TT_INLINE explicit operator bool() const { return data != nullptr; }

  // Reads an index from an int32 or an int64 tensor.
  TT_INLINE int64 index_at(const char* address) const {
    return item_size == 8 ? read<int64>(address) : read<int32>(address);
  }
};

// A tensor as rows. A row is the elements along one dim, and rows are numbered by the other dims.
struct Rows {
  Elements starts;
  int64 step;

  struct Row {
    char* start;
    int64 step;
    TT_INLINE char* operator[](int64 i) const { return start + i * step; }
  };
  TT_INLINE Row operator[](int64 row) const { return {starts[row], step}; }
  TT_INLINE explicit operator bool() const { return bool(starts); }
};

// An index that is out of range. A kernel cannot raise, so it records one here for the host to
// report.
struct BadIndex {
  int64 value;
  bool found;
};

}  // namespace tt::cuda
