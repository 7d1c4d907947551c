// Copies of constant weights in the layouts that the kernels of this folder read. They belong to
// the weight's storage, so they are freed with it, and are valid for one version of it.
#pragma once

#include "core/allocator.h"
#include "kernels/recorder/recorder.h"

namespace tt::cpu {

enum class Packing : uint8 {
  Matrix,
  Filters,
  WinogradFilters,
  DepthwiseFilters,
  TransposedFilters
};

struct PackedWeight final : Counted {
  explicit PackedWeight(int64 count);
  ~PackedWeight() override;

  Scratch<float> elements;
  int64 bytes;
  bool is_transformed = false;  // for Winograd convolution, which not all filters suit
};

// Where to find or leave the packed copy of one of a node's inputs. Null unless that input has been
// used before and has not changed since, so a weight that is being trained is never kept.
Ref<PackedWeight>* cache_slot(const recorder::Node& node, int input, Packing packing, int64 groups);

// The copy that `pack()` gives, or that it gave before.
template <class Pack>
Ref<PackedWeight> cached(Ref<PackedWeight>* slot, const Pack& pack) {
  return !slot ? pack() : *slot ? *slot : *slot = pack();
}

int64 packed_bytes();
void drop_packed_weights();

}  // namespace tt::cpu
