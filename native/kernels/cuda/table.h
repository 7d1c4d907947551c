#pragma once

#include "core/storage.h"

namespace tt::cuda {

// A GPU copy of a small table of 8-byte words, made without waiting for the GPU.
Ref<Storage> upload(Device device, const void* table, int64 bytes);

}  // namespace tt::cuda
