// What an elementwise program is made of. A thread computes `kWidth` neighbours of one row.
#pragma once

#include "kernels/cuda/device/elements.h"

namespace tt::cuda {

template <class T, int kWidth>
struct Pack {
  alignas(kWidth == 1 ? alignof(T) : sizeof(T) * kWidth) T items[kWidth];
};

struct MapOperand {
  Elements elements;
  bool aligned;  // whether a thread's elements are one aligned Pack
  union {
    Complex<double> room;
    char number[16];  // where there are no elements, as the type that the formula sees
  };

  template <class Seen>
  TT_INLINE Seen uniform() const {
    return read<Seen>(number);
  }

  template <class Stored, class Seen, int kWidth>
  TT_INLINE Pack<Seen, kWidth> fetch(int64 first) const {
    Pack<Seen, kWidth> seen;
    if (!elements) {
      TT_UNROLL
      for (Seen& item : seen.items) item = uniform<Seen>();
    } else if (const char* at = elements[first]; kWidth > 1 && aligned) {
      const auto pack = *reinterpret_cast<const Pack<Stored, kWidth>*>(at);
      TT_UNROLL
      for (int k = 0; k < kWidth; ++k) {
        seen.items[k] = convert<Seen>(read<Stored>(reinterpret_cast<const char*>(&pack.items[k])));
      }
    } else {
      TT_UNROLL
      for (int k = 0; k < kWidth; ++k) {
        seen.items[k] = convert<Seen>(read<Stored>(at + k * elements.inner_stride()));
      }
    }
    return seen;
  }

  // Only an aligned result has a width above 1.
  template <class Stored, int kWidth>
  TT_INLINE void put(int64 first, const Pack<Stored, kWidth>& pack) const {
    *reinterpret_cast<Pack<Stored, kWidth>*>(elements[first]) = pack;
  }
};

// The results come first.
template <int kOperands>
struct MapParameters {
  int64 begin, end;
  MapOperand operands[kOperands];
};

struct FindZero {
  Elements input;
  bool* found;

  template <class T>
  TT_INLINE void each(int64 i) const {
    if (read<T>(input[i]) == 0) *found = true;
  }
};

}  // namespace tt::cuda
