// The memory behind a tensor and its views.
#pragma once

#include "core/numbers.h"
#include "core/property.h"
#include "core/ref.h"

namespace tt {
namespace autograd {
class Saved;
}
namespace recorder {
class Node;
}

// Each source of memory is a subclass whose destructor gives it back.
struct Storage : Counted {
  // Uninitialised. On the meta device `data` is null.
  static Ref<Storage> allocate(Device device, int64 bytes);
  // Set by the CUDA back end.
  static Ref<Storage> (*allocate_on_cuda)(Device device, int64 bytes);

  char* data = nullptr;
  int64 bytes = 0;
  uint64 version = 0;  // counts writes, so that backward notices a changed saved tensor
  bool read_only = false;

  // How many deferred kernels will read or write it. Accessed atomically.
  int awaited = 0;
  recorder::Node* producer = nullptr;  // the last deferred kernel that writes it
  Ref<Counted> packed;                 // copies of it in the layouts that `tt.compile` reads

  // Writes to exposed memory are noticed by fingerprints instead.
  bool exposed = false;
  autograd::Saved* saved = nullptr;  // a list of the saved tensors to fingerprint on exposure
};

// Memory of another library. Its owner may in turn hold a tensor of ours, and so on without limit.
struct ForeignStorage : Storage {
  void destroy() const override { destroy_without_recursion(); }
};

// Inside `tt.fuse` and `tt.compile`, kernels are deferred so that they can run together. Whatever
// needs their memory first runs them, through this hook.
extern void (*run_deferred_kernels)();

uint64 fingerprint(const char* data, int64 bytes, uint64 seed = 0);

}  // namespace tt
