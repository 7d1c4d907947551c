#include "kernels/cuda/runtime/gpu.h"

#include <pthread.h>

#include <algorithm>

#include "core/threads.h"

namespace tt::cuda {
namespace {

int known_count = 0;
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

const Gpu* open(int index) {
  int device = 0;
  TT_DRIVER(cuDeviceGet, &device, index);
  const auto attribute = [&](Constant which) {
    int value = 0;
    TT_DRIVER(cuDeviceGetAttribute, &value, which, device);
    return value;
  };
  char name[256] = {};
  TT_DRIVER(cuDeviceGetName, name, sizeof name - 1, device);
  Gpu gpu{.name = name,
          .capability = 10 * attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
                        attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR),
          .multiprocessors = attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)};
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

// A single chunk runs on this thread, without the interpreter lock.
template <class Body>
void blocking(Device device, const Body& body) {
  const OnGpu scope(device);
  run_chunks(
      1, 1, [](const void* call, int64, int64) { (*static_cast<const Body*>(call))(); }, &body);
}

}  // namespace

bool is_started(Device device) { return gpus[cuda_index(device)]; }

bool is_forked() { return forked; }

int device_count() {
  require(!forked, ErrorKind::Device,
          "CUDA cannot be used in a process forked after it started; start processes with "
          "multiprocessing's 'spawn' method");
  if (known_count == 0) known_count = start();
  return known_count;
}

const Gpu& gpu_of(Device device) {
  const int index = cuda_index(device);
  if (!gpus[index] || forked) [[unlikely]] {
    const int count = device_count();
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
  if (outer_ == context) {
    outer_ = nullptr;
  } else {
    TT_DRIVER(cuCtxSetCurrent, context);
  }
}

OnGpu::~OnGpu() {
  if (outer_) driver().cuCtxSetCurrent(outer_);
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

void finish_before_freeing(Device device) noexcept {
  while_freeing(device, [] { driver().cuCtxSynchronize(); });
}

}  // namespace tt::cuda
