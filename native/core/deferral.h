// What the layers below the kernels share with the recorder, which defers kernels for `tt.fuse` and
// `tt.compile`; see kernels/recorder/recorder.h.
#pragma once

#include "core/storage.h"

namespace tt {
namespace recorder {

enum class Mode : uint8 {
  Off,
  Fuse,     // pointwise kernels alone
  Compile,  // also products, convolutions and the kernels that usually lie between them
};

// This thread's mode. It is `Off` while the thread runs the deferred kernels.
inline constinit thread_local Mode mode = Mode::Off;

}  // namespace recorder

// Gives back the memory of a storage that holds no values yet, if it is the allocator's.
void give_up_memory(Storage& storage);
// Does nothing if it has memory.
void regain_memory(Storage& storage);

// Whether this thread is inside `run_chunks`, and so may lack the GIL.
bool in_parallel_body();

}  // namespace tt
