#pragma once

#include "kernels/cuda/device/threads.h"

namespace tt::cuda {

// Carries a piece of a table in its own parameters, which every GPU allows to be 4 KiB.
struct WriteTable {
  static constexpr int kWords = 500;
  uint64* table;
  uint64 words[kWords];

  template <class>
  TT_INLINE void each(int64 i) const {
    table[i] = words[i];
  }
};

}  // namespace tt::cuda
