// What is known of the values of index tensors, so that using them need not wait for a check.
#pragma once

#include <vector>

#include "core/tensor.h"

namespace tt::cuda {

// The elements of a view lie in [low, high] for as long as its storage keeps this version.
struct Bounds {
  // Make it before launching the kernel that establishes it, since other threads may write to the
  // view while this one waits.
  Bounds(const Tensor& view, int64 low, int64 high);

  // Whether `other` follows from this.
  bool implies(const Bounds& other) const;

  int64 low, high;
  uint64 version;
  Ints layout;  // the item size, the offset, then the size and stride of each dim that moves
  bool is_whole_storage;
};

void remember(const Tensor& view, Bounds bounds);
bool is_known(const Tensor& view, const Bounds& bounds);

// For a kernel that has filled `result` with positions along a dim of this size.
inline void remember_positions(const Tensor& result, int64 size) {
  remember(result, Bounds(result, 0, size - 1));
}

}  // namespace tt::cuda
