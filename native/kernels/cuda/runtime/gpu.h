// The GPUs. All work on one goes to its default stream, so it runs in the order of the calls.
#pragma once

#include "core/numbers.h"
#include "core/property.h"
#include "kernels/cuda/runtime/libraries.h"

namespace tt::cuda {

inline constexpr Handle kStream = nullptr;

struct Gpu {
  std::string name;
  int capability;  // 90 for 9.0
  int multiprocessors;
  Handle context;
  Handle pool;
};

// These raise a DeviceError that says why CUDA cannot be used. The count stops at the first card
// that cannot run our kernels.
int device_count();
const Gpu& gpu_of(Device device);

bool is_started(Device device);

[[noreturn]] void fail_in_driver(int status, const char* function);
#define TT_DRIVER(function, ...)                                          \
  do {                                                                    \
    if (const int status = driver().function(__VA_ARGS__)) [[unlikely]] { \
      fail_in_driver(status, #function);                                  \
    }                                                                     \
  } while (false)

// Makes a GPU the current one, and then leaves the thread's context as it was, even if it had none.
class OnGpu {
 public:
  explicit OnGpu(Device device);
  OnGpu(const OnGpu&) = delete;
  ~OnGpu();

 private:
  Handle outer_ = nullptr;
  bool switched_;
};

// These let other Python threads run while they wait. The first waits for every library's streams.
void synchronize(Device device);
void wait_for_stream(Device device);
void copy_to_gpu(Device device, void* destination, const void* source, int64 bytes);
void copy_to_host(Device device, void* destination, const void* source, int64 bytes);

// These two are for destructors, and do not wait. The first makes our later work wait for all that
// any library has queued on the GPU.
void follow_other_streams(Device device) noexcept;
// Calls `give_back(memory)` once all that is queued has run: now, or at a later wait or return.
void return_when_idle(Device device, void (*give_back)(void*), void* memory) noexcept;

// Runs driver calls in a destructor, and drops their errors. The next call to the driver reports a
// lasting one again. In a forked child, which must not call the driver, `OnGpu` raises and so
// `body` is skipped.
template <class Body>
void while_freeing(Device device, const Body& body) noexcept {
  try {
    const OnGpu scope(device);
    body();
  } catch (const Error&) {
  }
}

}  // namespace tt::cuda
