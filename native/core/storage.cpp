#include "core/storage.h"

#include <bit>
#include <cstring>

#include "core/allocator.h"
#include "core/deferral.h"

namespace tt {
namespace {

struct HostStorage final : Storage {
  explicit HostStorage(int64 size) {
    data = static_cast<char*>(allocate_bytes(size));
    bytes = size;
  }
  ~HostStorage() override { release_bytes(data, bytes); }
};

// Holds its elements itself, which saves a small tensor one allocation.
struct InlineStorage final : Storage {
  static constexpr int64 kCapacity = 128;
  explicit InlineStorage(int64 size) {
    data = elements;
    bytes = size;
  }
  alignas(16) char elements[kCapacity];
};

// One-to-one in each argument, so a change to one word always changes the fingerprint.
uint64 mix(uint64 state, uint64 word) {
  const uint64 product = (std::rotl(state, 23) ^ word) * 0x9e3779b97f4a7c15u;
  return product ^ (product >> 32);
}

}  // namespace

void (*run_deferred_kernels)() = [] {};

Ref<Storage> (*Storage::allocate_on_cuda)(Device, int64) = nullptr;

Ref<Storage> Storage::allocate(Device device, int64 bytes) {
  if (device == Device::Cpu) {
    if (bytes <= InlineStorage::kCapacity) return new InlineStorage(bytes);
    return new HostStorage(bytes);
  }
  if (device == Device::Meta) {
    auto storage = make<Storage>();
    storage->bytes = bytes;
    return storage;
  }
  require(allocate_on_cuda != nullptr, ErrorKind::Device, "this build has no CUDA back end");
  return allocate_on_cuda(device, bytes);
}

void give_up_memory(Storage& storage) {
  if (dynamic_cast<HostStorage*>(&storage)) {
    release_bytes(std::exchange(storage.data, nullptr), storage.bytes);
  }
}

void regain_memory(Storage& storage) {
  if (!storage.data) storage.data = static_cast<char*>(allocate_bytes(storage.bytes));
}

uint64 fingerprint(const char* data, int64 bytes, uint64 seed) {
  constexpr int kLanes = 8;
  int64 at = 0;
  if (bytes >= 8 * kLanes) {
    uint64 lanes[kLanes] = {};
    for (; at + 8 * kLanes <= bytes; at += 8 * kLanes) {
      for (int i = 0; i < kLanes; ++i) {
        uint64 word;
        std::memcpy(&word, data + at + 8 * i, 8);
        lanes[i] = mix(lanes[i], word);
      }
    }
    for (uint64 lane : lanes) seed = mix(seed, lane);
  }
  for (; at < bytes; ++at) seed = mix(seed, uint8(data[at]) + 1u);
  return seed;
}

}  // namespace tt
