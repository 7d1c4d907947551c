// GPU memory and pinned host memory. Freed GPU memory can be reused at once, since all our work is
// on one stream and so runs in order.
#pragma once

#include <new>

#include "core/storage.h"
#include "kernels/cuda/runtime/bounds.h"
#include "kernels/cuda/runtime/gpu.h"

namespace tt::cuda {

Ref<Storage> allocate_on_gpu(Device device, int64 bytes);
Ref<Storage> allocate_pinned(int64 bytes);
bool is_pinned(const Storage& storage);

// Another library can now reach this memory. If it may use a stream other than ours, the
// memory's next user is queued behind that stream.
void mark_lent(Storage& storage, bool to_other_stream);
// Whether it is GPU memory that no other library can reach.
bool is_private(const Storage& storage);
// Null unless it is private, since another library could write to it unseen.
std::vector<Bounds>* known_bounds(Storage& storage);

// Free and reallocate the memory of a private storage that holds no values yet. Regaining does
// nothing if it still has memory.
void give_up_gpu_memory(Storage& storage);
void regain_gpu_memory(Storage& storage);

struct MemoryUse {
  int64 allocated, peak, reserved, free, total;
};
MemoryUse memory_use(Device device);
void reset_peak(Device device);
// Gives the system all the memory that no tensor uses.
void empty_cache();

// A value in host memory that kernels write, and that the host then waits for.
template <class T>
class Mailbox {
 public:
  explicit Mailbox(Device device) : device_(device), storage_(allocate_pinned(sizeof(T))) {
    new (storage_->data) T{};
  }

  T* address() const { return reinterpret_cast<T*>(storage_->data); }
  const T& wait() const {
    wait_for_stream(device_);
    return *address();
  }

 private:
  Device device_;
  Ref<Storage> storage_;
};

}  // namespace tt::cuda
