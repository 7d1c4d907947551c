// The memory behind a tensor and its views.
#pragma once

#include "core/numbers.h"
#include "core/property.h"
#include "core/ref.h"

namespace tt {

// Each source of memory is a subclass whose destructor gives it back.
struct Storage : Counted {
  // Uninitialised. On the meta device `data` is null.
  static Ref<Storage> allocate(Device device, int64 bytes);
  // Set by the CUDA back end.
  static Ref<Storage> (*allocate_on_cuda)(Device device, int64 bytes);

  // Call before code that does not count versions, such as NumPy, may write to this memory.
  void expose();

  char* data = nullptr;
  int64 bytes = 0;
  uint64 version = 0;  // counts writes, so that backward notices a changed saved tensor
  bool read_only = false;
  int awaited =
      0;  // by how many deferred kernels, which will read or write it; accessed atomically

  // Writes to exposed memory are noticed by fingerprints instead.
  bool exposed = false;
  int64 times_saved = 0;
  uint64 fingerprint_when_exposed = 0;  // taken only if it was saved by then
};

// Inside `tt.fuse` kernels wait to run together. Whatever needs their memory first runs those of
// its own thread, through this hook.
extern void (*run_deferred_kernels)();

uint64 fingerprint(const char* data, int64 bytes, uint64 seed = 0);

}  // namespace tt
