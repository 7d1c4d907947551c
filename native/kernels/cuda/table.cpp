#include "kernels/cuda/table.h"

#include <algorithm>
#include <cstring>

#include "kernels/cuda/device/table.h"
#include "kernels/cuda/runtime/launch.h"
#include "kernels/cuda/runtime/memory.h"

namespace tt::cuda {

// A copy from pageable memory may wait for the stream, but a launch takes its parameters at once.
Ref<Storage> upload(Device device, const void* table, int64 bytes) {
  Ref<Storage> storage = allocate_on_gpu(device, bytes);
  for (int64 done = 0; done < bytes; done += sizeof WriteTable::words) {
    WriteTable job{reinterpret_cast<uint64*>(storage->data + done)};
    const int64 piece = std::min<int64>(bytes - done, sizeof job.words);
    std::memcpy(job.words, static_cast<const char*>(table) + done, piece);
    for_each<kUntyped>(piece / sizeof(uint64), {device, DType::Int64}, job);
  }
  return storage;
}

}  // namespace tt::cuda
