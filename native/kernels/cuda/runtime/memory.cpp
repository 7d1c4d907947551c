#include "kernels/cuda/runtime/memory.h"

#include <algorithm>
#include <bit>
#include <cstdio>
#include <vector>

namespace tt::cuda {
namespace {

// A cache of free blocks, by size, which is a power of two. It spares calls to the driver, each of
// which costs as much as a small kernel.
class Shelves {
 public:
  static int64 block_size(int64 bytes) {
    return std::bit_ceil(uint64(std::max<int64>(bytes, 512)));
  }

  void* take(int64 size) {
    std::vector<void*>& shelf = shelves_[std::countr_zero(uint64(size))];
    if (shelf.empty()) return nullptr;
    void* block = shelf.back();
    shelf.pop_back();
    held_ -= size;
    return block;
  }
  bool put(void* block, int64 size) {
    if (held_ + size > kCapacity) return false;
    shelves_[std::countr_zero(uint64(size))].push_back(block);
    held_ += size;
    return true;
  }
  template <class Free>
  void clear(const Free& free) {
    for (std::vector<void*>& shelf : shelves_) {
      for (void* block : std::exchange(shelf, {})) free(block);
    }
    held_ = 0;
  }

  static constexpr int64 kCapacity = 256 << 20;

 private:
  std::vector<void*> shelves_[64];
  int64 held_ = 0;
};

constexpr int64 kLargestShelved = 1 << 20;

struct Account {
  Shelves shelves;
  int64 allocated = 0, peak = 0;
};
// Never destroyed: tensors may outlive static objects.
Account* const accounts = new Account[kMaxCudaDevices];
Shelves* const pinned_shelves = new Shelves;

Account& account_of(Device device) { return accounts[cuda_index(device)]; }

std::string size_text(int64 bytes) {
  const bool large = bytes >= int64(1) << 30;
  char words[48];
  std::snprintf(words, sizeof words, "%.2f %s", bytes / (large ? 0x1p30 : 0x1p20),
                large ? "GiB" : "MiB");
  return words;
}

void release_unused(Device device) {
  const OnGpu scope(device);
  account_of(device).shelves.clear([](void* block) { driver().cuMemFreeAsync(block, kStream); });
  wait_for_stream(device);
  TT_DRIVER(cuMemPoolTrimTo, gpu_of(device).pool, 0);
}

void* from_pool(Device device, int64 size) {
  const OnGpu scope(device);
  void* block = nullptr;
  const auto attempt = [&] {
    const int status = driver().cuMemAllocFromPoolAsync(&block, size, gpu_of(device).pool, kStream);
    if (status && status != CUDA_ERROR_OUT_OF_MEMORY) fail_in_driver(status, "cuMemAlloc");
    return status == 0;
  };
  constexpr int64 kBeyondAnyGpu = int64(1) << 42;
  if (size < kBeyondAnyGpu) {
    if (attempt()) return block;
    release_unused(device);
    if (attempt()) return block;
    release_unused(device);
  }
  const MemoryUse use = memory_use(device);
  fail(ErrorKind::Memory, device, " is out of memory: ", size_text(size), " more is needed, but ",
       size_text(use.free), " of ", size_text(use.total), " is free; this process's tensors hold ",
       size_text(use.allocated));
}

struct GpuStorage final : Storage {
  GpuStorage(Device device, int64 wanted, char* owned) : device(device) {
    bytes = wanted;
    data = owned;
  }
  GpuStorage(Device device, int64 wanted) : GpuStorage(device, wanted, nullptr) {
    Account& account = account_of(device);
    void* block = is_small() ? account.shelves.take(size()) : nullptr;
    data = static_cast<char*>(block ? block : from_pool(device, size()));
    account.allocated += bytes;
    account.peak = std::max(account.peak, account.allocated);
  }
  ~GpuStorage() override {
    if (!data) return;
    Account& account = account_of(device);
    account.allocated -= bytes;
    if (on_other_stream) follow_other_streams(device);
    if (is_small() && account.shelves.put(data, size())) return;
    while_freeing(device, [&] { driver().cuMemFreeAsync(data, kStream); });
  }

  bool is_small() const { return bytes <= kLargestShelved; }
  int64 size() const { return is_small() ? Shelves::block_size(bytes) : bytes; }

  Device device;
  bool lent = false, on_other_stream = false;
  std::vector<Bounds> bounds;
};

// Copies to and from the host are synchronous, so no GPU work can still be using a freed block.
struct PinnedStorage final : Storage {
  explicit PinnedStorage(int64 wanted) {
    bytes = wanted;
    void* block = is_small() ? pinned_shelves->take(size()) : nullptr;
    if (!block) {
      const OnGpu scope(first_used());
      TT_DRIVER(cuMemHostAlloc, &block, size(),
                CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP);
    }
    data = static_cast<char*>(block);
  }
  ~PinnedStorage() override {
    if (is_small() && pinned_shelves->put(data, size())) return;
    while_freeing(first_used(), [&] { driver().cuMemFreeHost(data); });
  }

  // Pinning needs a context, and starting another GPU's would cost memory there.
  static Device first_used() {
    for (int i = 0; i < kMaxCudaDevices; ++i) {
      if (is_started(cuda_device(i))) return cuda_device(i);
    }
    return Device::Cuda;
  }

  bool is_small() const { return bytes <= Shelves::kCapacity; }
  int64 size() const { return is_small() ? Shelves::block_size(bytes) : bytes; }
};

}  // namespace

Ref<Storage> allocate_on_gpu(Device device, int64 bytes) { return new GpuStorage(device, bytes); }

Ref<Storage> allocate_pinned(int64 bytes) { return new PinnedStorage(bytes); }

bool is_pinned(const Storage& storage) { return dynamic_cast<const PinnedStorage*>(&storage); }

void mark_lent(Storage& storage, bool to_other_stream) {
  if (auto* ours = dynamic_cast<GpuStorage*>(&storage)) {
    ours->lent = true;
    ours->on_other_stream |= to_other_stream;
  }
}

bool is_private(const Storage& storage) {
  const auto* ours = dynamic_cast<const GpuStorage*>(&storage);
  return ours && !ours->lent;
}

std::vector<Bounds>* known_bounds(Storage& storage) {
  return is_private(storage) ? &static_cast<GpuStorage&>(storage).bounds : nullptr;
}

void give_up_gpu_memory(Storage& storage) {
  const GpuStorage taker(static_cast<GpuStorage&>(storage).device, storage.bytes,
                         std::exchange(storage.data, nullptr));
}

void regain_gpu_memory(Storage& storage) {
  if (storage.data) return;
  GpuStorage fresh(static_cast<GpuStorage&>(storage).device, storage.bytes);
  // An allocation that is short of memory releases the GIL, so another thread may have got here
  // first.
  if (!storage.data) std::swap(storage.data, fresh.data);
}

MemoryUse memory_use(Device device) {
  const OnGpu scope(device);
  size_t free = 0, total = 0;
  int64 reserved = 0;
  TT_DRIVER(cuMemGetInfo_v2, &free, &total);
  TT_DRIVER(cuMemPoolGetAttribute, gpu_of(device).pool, CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT,
            &reserved);
  const Account& account = account_of(device);
  return {account.allocated, account.peak, reserved, int64(free), int64(total)};
}

void reset_peak(Device device) { account_of(device).peak = account_of(device).allocated; }

void empty_cache() {
  pinned_shelves->clear([](void* block) {
    while_freeing(PinnedStorage::first_used(), [&] { driver().cuMemFreeHost(block); });
  });
  for (int i = 0; i < kMaxCudaDevices; ++i) {
    if (is_started(cuda_device(i))) release_unused(cuda_device(i));
  }
}

}  // namespace tt::cuda
