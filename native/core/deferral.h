// The hooks into storage and threads that `tt.fuse` uses to delay kernels; see
// `run_deferred_kernels`.
#pragma once

#include "core/storage.h"

namespace tt {

// Gives back the memory of a storage that holds no values yet, if it is the allocator's.
void give_up_memory(Storage& storage);
// Does nothing if it has memory.
void regain_memory(Storage& storage);

// Whether this thread is inside `run_chunks`, and so may lack the GIL.
bool in_parallel_body();

}  // namespace tt
