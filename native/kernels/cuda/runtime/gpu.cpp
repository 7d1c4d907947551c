#include "kernels/cuda/runtime/gpu.h"

#include <pthread.h>

#include <algorithm>
#include <deque>

#include "core/threads.h"
#include "kernels/cuda/runtime/compiler.h"

namespace tt::cuda {
namespace {

int known_count = 0, usable_count = 0;
bool forked = false;
const Gpu* gpus[kMaxCudaDevices];

const char* reason(int status) {
  const char* words = nullptr;
  driver().cuGetErrorString(status, &words);
  return words ? words : "unknown error";
}

int start() {
  if (const int status = driver().cuInit(0)) {
    fail(ErrorKind::Device, "the NVIDIA driver did not start: ", reason(status));
  }
  pthread_atfork(nullptr, nullptr, [] { forked = true; });
  int count = 0, supported = 0, major = 0, minor = 0;
  TT_DRIVER(cuDeviceGetCount, &count);
  require(count > 0, ErrorKind::Device, "the NVIDIA driver sees no GPU");
  TT_DRIVER(cuDriverGetVersion, &supported);
  nvrtc().nvrtcVersion(&major, &minor);
  require(supported / 1000 >= major, ErrorKind::Device, "the NVIDIA driver supports CUDA ",
          supported / 1000, ", but the installed NVRTC needs CUDA ", major, "; update the driver");
  cublas();
  return std::min(count, kMaxCudaDevices);
}

// Counts every GPU, even those that cannot run our kernels. A forked child must not call the
// driver, and is stopped here.
int card_count() {
  require(!forked, ErrorKind::Device,
          "CUDA cannot be used in a process forked after it started; start processes with "
          "multiprocessing's 'spawn' method");
  if (known_count == 0) known_count = start();
  return known_count;
}

// Raises if our kernels cannot run on the card. It starts no context.
Gpu inspect(int index) {
  int device = 0;
  TT_DRIVER(cuDeviceGet, &device, index);
  const auto attribute = [&](Constant which) {
    int value = 0;
    TT_DRIVER(cuDeviceGetAttribute, &value, which, device);
    return value;
  };
  char name[256] = {};
  TT_DRIVER(cuDeviceGetName, name, sizeof name - 1, device);
  const Gpu gpu{.name = name,
                .capability = 10 * attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
                              attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR),
                .multiprocessors = attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)};
  const char* advice = known_count > 1 ? "; choose other cards with CUDA_VISIBLE_DEVICES" : "";
  const int oldest = compiler_targets().at(0);
  require(gpu.capability >= oldest, ErrorKind::Device, cuda_device(index), " (", gpu.name,
          ") has compute capability ", gpu.capability / 10, ".", gpu.capability % 10,
          ", but NVRTC needs ", oldest / 10, ".", oldest % 10, " or later", advice);
  require(attribute(CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED), ErrorKind::Device,
          cuda_device(index), " (", gpu.name,
          ") does not support memory pools, which typedtensor allocates from", advice);
  return gpu;
}

const Gpu* open(int index) {
  Gpu gpu = inspect(index);
  int device = 0;
  TT_DRIVER(cuDeviceGet, &device, index);
  TT_DRIVER(cuDevicePrimaryCtxRetain, &gpu.context, device);
  const PoolProperties properties{.allocation_type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                  .location_type = CU_MEM_LOCATION_TYPE_DEVICE,
                                  .location_id = index};
  TT_DRIVER(cuMemPoolCreate, &gpu.pool, &properties);
  // By default a pool returns its free memory to the system at every synchronisation.
  uint64 keep_everything = ~uint64(0);
  TT_DRIVER(cuMemPoolSetAttribute, gpu.pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &keep_everything);
  return new Gpu(gpu);
}

// An event that completes once all the work now queued on the GPU has, on any stream. If the driver
// refuses to make one, as it does while another library captures a graph, this waits for that work
// and gives null.
Handle event_after_all_work(Device device) {
  Handle event = nullptr;
  if (!driver().cuEventCreate(&event, CU_EVENT_DISABLE_TIMING)) {
    if (!driver().cuCtxRecordEvent(gpu_of(device).context, event)) return event;
    driver().cuEventDestroy_v2(event);
  }
  driver().cuCtxSynchronize();
  return nullptr;
}

struct Loan {
  Handle event;
  void (*give_back)(void*);
  void* memory;
};
// The borrowed memory that waits to be given back, for each GPU and oldest first. It is guarded by
// the GIL, and never destroyed.
std::deque<Loan>* const loans = new std::deque<Loan>[kMaxCudaDevices];

// Giving memory back may run any Python code, so this function can be re-entered.
void return_idle_loans(Device device) noexcept {
  std::deque<Loan>& waiting = loans[cuda_index(device)];
  while (!waiting.empty()) {
    const Loan loan = waiting.front();
    bool busy = false;
    while_freeing(device, [&] {
      busy = driver().cuEventQuery(loan.event) == CUDA_ERROR_NOT_READY;
      if (!busy) driver().cuEventDestroy_v2(loan.event);
    });
    if (busy) return;
    waiting.pop_front();
    loan.give_back(loan.memory);
  }
}

template <class Body>
void blocking(Device device, const Body& body) {
  {
    const OnGpu scope(device);
    run_alone(body);
  }
  return_idle_loans(device);
}

}  // namespace

bool is_started(Device device) { return gpus[cuda_index(device)]; }

int device_count() {
  const int count = card_count();
  try {
    for (; usable_count < count; ++usable_count) inspect(usable_count);
  } catch (const Error&) {
    if (usable_count == 0) throw;
  }
  return usable_count;
}

const Gpu& gpu_of(Device device) {
  const int index = cuda_index(device);
  if (!gpus[index] || forked) [[unlikely]] {
    const int count = card_count();
    require(index < count, ErrorKind::Device, "there is no ", device, ": this machine has ", count,
            count == 1 ? " GPU" : " GPUs");
    if (!gpus[index]) gpus[index] = open(index);
  }
  return *gpus[index];
}

void fail_in_driver(int status, const char* function) {
  fail(status == CUDA_ERROR_OUT_OF_MEMORY ? ErrorKind::Memory : ErrorKind::Runtime,
       "CUDA failed in ", function, ": ", reason(status));
}

OnGpu::OnGpu(Device device) {
  const Handle context = gpu_of(device).context;
  TT_DRIVER(cuCtxGetCurrent, &outer_);
  switched_ = outer_ != context;
  if (switched_) TT_DRIVER(cuCtxSetCurrent, context);
}

OnGpu::~OnGpu() {
  if (switched_) driver().cuCtxSetCurrent(outer_);
}

void synchronize(Device device) {
  blocking(device, [] { TT_DRIVER(cuCtxSynchronize); });
}

void wait_for_stream(Device device) {
  blocking(device, [] { TT_DRIVER(cuStreamSynchronize, kStream); });
}

void copy_to_gpu(Device device, void* destination, const void* source, int64 bytes) {
  blocking(device, [&] { TT_DRIVER(cuMemcpyHtoD_v2, destination, source, bytes); });
}

void copy_to_host(Device device, void* destination, const void* source, int64 bytes) {
  blocking(device, [&] { TT_DRIVER(cuMemcpyDtoH_v2, destination, source, bytes); });
}

void follow_other_streams(Device device) noexcept {
  while_freeing(device, [&] {
    const Handle event = event_after_all_work(device);
    if (!event) return;
    driver().cuStreamWaitEvent(kStream, event, 0);
    driver().cuEventDestroy_v2(event);
  });
}

void return_when_idle(Device device, void (*give_back)(void*), void* memory) noexcept {
  Handle event = nullptr;
  while_freeing(device, [&] { event = event_after_all_work(device); });
  if (!event) return give_back(memory);
  loans[cuda_index(device)].push_back({event, give_back, memory});
  return_idle_loans(device);
}

}  // namespace tt::cuda
