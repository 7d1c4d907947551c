#include "core/overlap.h"

#include <algorithm>
#include <cstdlib>

namespace tt {
namespace {

struct Stride {
  int64 stride;
  int64 size;
};
using Strides = SmallVector<Stride, 6>;

// The dims longer than 1, by rising absolute stride.
Strides sorted_strides(const Tensor& tensor) {
  Strides steps;
  for (int i = 0; i < tensor.rank(); ++i) {
    if (tensor.size(i) > 1) steps.push_back({std::abs(tensor.stride(i)), tensor.size(i)});
  }
  std::sort(steps.begin(), steps.end(), [](Stride a, Stride b) { return a.stride < b.stride; });
  return steps;
}

template <class Visit>
void for_each_offset(const Stride* first, const Stride* last, int64 offset, const Visit& visit) {
  if (first == last) return visit(offset);
  for (int64 i = 0; i < last[-1].size; ++i) {
    for_each_offset(first, last - 1, offset + i * last[-1].stride, visit);
  }
}

// Two storages can wrap one NumPy array, so only addresses tell for exposed ones. These ask for no
// other address, since that would run the deferred kernels.
bool are_apart(const Tensor& a, const Tensor& b) {
  return a->storage.get() != b->storage.get() && !a->storage->exposed && !b->storage->exposed;
}

int64 bytes_between(const Tensor& a, const Tensor& b) {
  if (a->storage.get() == b->storage.get()) return b->offset - a->offset;
  return reinterpret_cast<std::uintptr_t>(b.data()) - reinterpret_cast<std::uintptr_t>(a.data());
}

}  // namespace

Extent extent_of(const Tensor& tensor) {
  if (tensor.numel() == 0) return {};
  if (tensor.is_contiguous()) return {0, tensor.numel() * tensor.item_size()};
  Extent extent{0, tensor.item_size()};
  for (int i = 0; i < tensor.rank(); ++i) {
    const int64 reach = (tensor.size(i) - 1) * tensor.stride(i) * tensor.item_size();
    (reach < 0 ? extent.begin : extent.end) += reach;
  }
  return extent;
}

bool may_overlap(const Tensor& a, const Tensor& b) {
  if (a.numel() == 0 || b.numel() == 0 || a.device() != b.device()) return false;
  if (are_apart(a, b)) return false;
  const int64 distance = bytes_between(a, b);
  const Extent first = extent_of(a), second = extent_of(b);
  return first.begin < distance + second.end && distance + second.begin < first.end;
}

bool same_elements(const Tensor& a, const Tensor& b) {
  return !are_apart(a, b) && bytes_between(a, b) == 0 && a.item_size() == b.item_size() &&
         same_sizes(a.shape(), b.shape()) && a.strides() == b.strides();
}

bool overlaps_itself(const Tensor& tensor) {
  if (tensor.is_contiguous()) return false;
  const Strides steps = sorted_strides(tensor);
  int64 span = 1;
  bool nested = true;
  for (Stride step : steps) {
    if (step.stride == 0) return true;
    nested &= step.stride >= span;
    span += (step.size - 1) * step.stride;
  }
  if (nested) return false;
  if (tensor.numel() > span) return true;
  // The dims interleave, which is rare. The only way to tell is to list every offset.
  std::vector<int64> offsets;
  for_each_offset(steps.begin(), steps.end(), 0, [&](int64 at) { offsets.push_back(at); });
  std::sort(offsets.begin(), offsets.end());
  return std::adjacent_find(offsets.begin(), offsets.end()) != offsets.end();
}

bool is_private(const Tensor& tensor) {
  const Storage& storage = *tensor->storage;
  return tensor->unique() && storage.unique() && !storage.exposed && !storage.read_only &&
         tensor.type().layout.must_be(Layout::Dense) && !overlaps_itself(tensor);
}

uint64 fingerprint(const Tensor& tensor) {
  if (tensor.numel() == 0) return 0;
  const Strides steps = sorted_strides(tensor);
  const Stride* outer = steps.begin();
  int64 run = 1;
  for (; outer != steps.end() && outer->stride <= run; ++outer) {
    run += (outer->size - 1) * outer->stride;
  }
  const char* lowest = tensor.data() + extent_of(tensor).begin;
  uint64 print = 0;
  for_each_offset(outer, steps.end(), 0, [&](int64 at) {
    print = fingerprint(lowest + at * tensor.item_size(), run * tensor.item_size(), print);
  });
  return print;
}

}  // namespace tt
