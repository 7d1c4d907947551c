#include "kernels/cuda/runtime/bounds.h"

#include <algorithm>

#include "kernels/cuda/runtime/memory.h"

namespace tt::cuda {
namespace {

constexpr size_t kMostViews = 16;

}  // namespace

Bounds::Bounds(const Tensor& view, int64 low, int64 high)
    : low(low),
      high(high),
      version(view->storage->version),
      layout{view.item_size(), view->offset},
      is_whole_storage(view.is_contiguous() &&
                       view.numel() * view.item_size() == view->storage->bytes) {
  for (int dim = 0; dim < view.rank(); ++dim) {
    if (view.size(dim) == 1 || view.stride(dim) == 0) continue;
    layout.push_back(view.size(dim));
    layout.push_back(view.stride(dim));
  }
}

bool Bounds::implies(const Bounds& other) const {
  return version == other.version && low >= other.low && high <= other.high &&
         (is_whole_storage ? layout[0] == other.layout[0] : layout == other.layout);
}

void remember(const Tensor& view, Bounds bounds) {
  std::vector<Bounds>* known = known_bounds(*view->storage);
  if (!known || view.numel() == 0) return;
  if (known->size() == kMostViews) known->erase(known->begin());
  known->push_back(std::move(bounds));
}

bool is_known(const Tensor& view, const Bounds& bounds) {
  const std::vector<Bounds>* known = known_bounds(*view->storage);
  return known &&
         std::ranges::any_of(*known, [&](const Bounds& each) { return each.implies(bounds); });
}

}  // namespace tt::cuda
