#include "kernels/cpu/packed/cache.h"

#include <unordered_set>

namespace tt::cpu {
namespace {

// One storage may be read through many views, such as ever longer slices of a table.
constexpr std::size_t kMostViews = 512;
constexpr int64 kMostBytesPerByte = 2;

struct PackedViews;
int64 total_bytes = 0;
std::unordered_set<PackedViews*>& all_views = *new std::unordered_set<PackedViews*>;

struct PackedViews final : Counted {
  struct View {
    int64 offset;
    Packing packing;
    int64 groups;
    Ints sizes, strides;
    Ref<PackedWeight> copy;
  };

  explicit PackedViews(uint64 version) : version(version) { all_views.insert(this); }
  ~PackedViews() override { all_views.erase(this); }

  // Drops the oldest copies until the rest take at most `limit` bytes.
  void shrink_to(int64 limit) {
    for (auto view = views.rbegin(); view != views.rend(); ++view) {
      if (view->copy && (limit -= view->copy->bytes) < 0) view->copy = nullptr;
    }
  }

  uint64 version;
  std::vector<View> views;
};

}  // namespace

PackedWeight::PackedWeight(int64 count) : elements(count), bytes(count * sizeof(float)) {
  total_bytes += bytes;
}

PackedWeight::~PackedWeight() { total_bytes -= bytes; }

Ref<PackedWeight>* cache_slot(const recorder::Node& node, int input, Packing packing,
                              int64 groups) {
  const auto& [producer, weight, version] = node.inputs()[input];
  if (producer) return nullptr;
  Storage& storage = *weight->storage;
  // A version that has moved since recording belongs to a write that is waiting for this very node.
  if (storage.exposed || storage.version != version) return nullptr;
  if (!storage.packed) storage.packed = make<PackedViews>(version);
  PackedViews& known = static_cast<PackedViews&>(*storage.packed);
  if (std::exchange(known.version, version) != version) known.views.clear();
  const Ints sizes = weight.sizes();
  for (PackedViews::View& view : known.views) {
    if (view.offset != weight->offset || view.packing != packing || view.groups != groups ||
        !(view.sizes == sizes) || !(view.strides == weight.strides())) {
      continue;
    }
    if (!view.copy) known.shrink_to(kMostBytesPerByte * storage.bytes);
    return &view.copy;
  }
  if (known.views.size() == kMostViews) known.views.erase(known.views.begin());
  known.views.push_back({weight->offset, packing, groups, sizes, weight.strides()});
  return nullptr;
}

int64 packed_bytes() { return total_bytes; }

void drop_packed_weights() {
  for (PackedViews* known : all_views) known->views.clear();
}

}  // namespace tt::cpu
