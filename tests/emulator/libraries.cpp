// Stands in for the driver, NVRTC and cuBLAS: two small GPUs whose memory is the host's.
#include <dlfcn.h>

#include <cstdlib>
#include <cstring>
#include <map>

#include "kernels/cuda/runtime/api.h"
#include "kernels/formulas/complex.h"

namespace tt::cuda {

void run_grid(void (*function)(const void*), int64 blocks, const void* parameters);

namespace {

constexpr size_t kMemory = size_t(1) << 30;
constexpr int kInvalid = 1;

thread_local Handle current_context;
std::map<const char*, size_t> blocks;
size_t used;
char contexts[2];

// Tests read and set this through `State` in __init__.py. Work counts as running from its launch
// until the host next waits.
struct State {
  int64 waits = 0, launches = 0, finished = 0, events = 0, stream_waits = 0;
  int64 narrow_products = 0, wide_products = 0;  // cuBLAS's multiplications, by operand width
  int64 capabilities[2] = {90, 90}, has_pools[2] = {1, 1};
} state;

int wait() {
  ++state.waits;
  state.finished = state.launches;
  return !current_context;
}

template <class T, class Value>
int give(T* place, Value value) {
  *place = value;
  return 0;
}

int move(void* to, const void* from, size_t bytes, const void* on_gpu) {
  const char* first = static_cast<const char*>(on_gpu);
  auto block = blocks.upper_bound(first);
  if (block-- == blocks.begin() || first + bytes > block->first + block->second) return kInvalid;
  std::memcpy(to, from, bytes);
  return wait();
}

// Column-major, as cuBLAS documents it.
struct Matrices {
  const void* data;
  int operation;
  long long leading, stride;

  template <class T>
  T& at(int64 batch, int64 row, int64 column) const {
    const int64 within = operation == CUBLAS_OP_N ? row + column * leading : column + row * leading;
    return static_cast<T*>(const_cast<void*>(data))[batch * stride + within];
  }
  bool holds(int64 rows, int64 columns) const {
    return leading >= 1 && leading >= (operation == CUBLAS_OP_N ? rows : columns);
  }
};

struct Product {
  Matrices a, b, c;
  int64 m, n, k, count;
  const void *alpha, *beta;

  template <class T, class Result = T>
  int run() const {
    using C = Computed<T>;
    if ((size_t(alpha) | size_t(beta)) % sizeof(C) || !current_context) return kInvalid;
    (is_half<T> ? state.narrow_products : state.wide_products) += count * m * n * k;
    if (!a.holds(m, k) || !b.holds(k, n) || !c.holds(m, n)) return kInvalid;
    for (int64 at = 0; at < count * m * n; ++at) {
      const int64 batch = at / (m * n), i = at % m, j = at / m % n;
      C total{};
      for (int64 l = 0; l < k; ++l) {
        total += cast<C>(a.at<T>(batch, i, l)) * cast<C>(b.at<T>(batch, l, j));
      }
      total *= *static_cast<const C*>(alpha);
      Result& result = c.at<Result>(batch, i, j);
      if (const C kept = *static_cast<const C*>(beta); kept != 0) total += kept * cast<C>(result);
      result = cast<Result>(total);
    }
    return 0;
  }
};

}  // namespace

extern "C" {

// A definition that differs from the declaration does not compile.
#define TT_DECLARE(name, ...) int name(__VA_ARGS__);
TT_DRIVER_FUNCTIONS(TT_DECLARE)
TT_NVRTC_FUNCTIONS(TT_DECLARE)
TT_CUBLAS_FUNCTIONS(TT_DECLARE)

void* emulator_state() { return &state; }

int cuInit(unsigned) { return 0; }
int cuGetErrorString(int, const char** words) { return give(words, "refused by the emulator"); }
int cuDriverGetVersion(int* version) { return give(version, 13000); }
int cuDeviceGetCount(int* count) { return give(count, sizeof contexts); }
int cuDeviceGet(int* device, int index) { return give(device, index); }
int cuDeviceGetName(char* name, int, int) { return !std::strcpy(name, "Emulated GPU"); }
int cuDeviceGetAttribute(int* value, int which, int device) {
  const int capability = state.capabilities[device];
  switch (which) {
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR:
      return give(value, capability / 10);
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR:
      return give(value, capability % 10);
    case CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED:
      return give(value, state.has_pools[device]);
    default:
      return give(value, 1);
  }
}
int cuDevicePrimaryCtxRetain(Handle* context, int i) { return give(context, &contexts[i]); }
int cuCtxGetCurrent(Handle* context) { return give(context, current_context); }
int cuCtxSetCurrent(Handle context) { return give(&current_context, context); }
int cuCtxSynchronize() { return wait(); }
int cuStreamSynchronize(Handle) { return wait(); }

// An event is the number of launches before it.
int cuEventCreate(Handle* event, unsigned) {
  return !current_context || (++state.events, give(event, new int64));
}
int cuCtxRecordEvent(Handle, Handle event) {
  return give(static_cast<int64*>(event), state.launches);
}
int cuEventQuery(Handle event) {
  return *static_cast<int64*>(event) > state.finished ? CUDA_ERROR_NOT_READY : 0;
}
int cuEventDestroy_v2(Handle event) { return --state.events, delete static_cast<int64*>(event), 0; }
int cuStreamWaitEvent(Handle, Handle, unsigned) { return ++state.stream_waits, !current_context; }

int cuMemGetInfo_v2(size_t* free, size_t* total) {
  return !current_context | give(free, kMemory - used) | give(total, kMemory);
}
int cuMemPoolCreate(Handle* pool, const PoolProperties*) { return give(pool, &used); }
int cuMemPoolSetAttribute(Handle, int, void*) { return 0; }
int cuMemPoolGetAttribute(Handle, int, void* value) {
  return give(static_cast<size_t*>(value), used);
}
int cuMemPoolTrimTo(Handle, size_t) { return 0; }
int cuMemAllocFromPoolAsync(void** block, size_t bytes, Handle, Handle) {
  if (!current_context) return kInvalid;
  if (bytes > kMemory - used) return CUDA_ERROR_OUT_OF_MEMORY;
  if (posix_memalign(block, 256, bytes)) return CUDA_ERROR_OUT_OF_MEMORY;
  // An element that nothing wrote reads as NaN.
  std::memset(*block, 0xff, bytes);
  used += blocks[static_cast<char*>(*block)] = bytes;
  return 0;
}
int cuMemFreeAsync(void* block, Handle) {
  if (!current_context) return kInvalid;
  used -= blocks.extract(static_cast<char*>(block)).mapped();
  std::free(block);
  return 0;
}
int cuMemHostAlloc(void** block, size_t bytes, unsigned) {
  if (!current_context) return kInvalid;
  return bytes > kMemory || posix_memalign(block, 256, bytes) ? CUDA_ERROR_OUT_OF_MEMORY : 0;
}
int cuMemFreeHost(void* block) { return std::free(block), 0; }
int cuMemcpyHtoD_v2(void* to, const void* from, size_t bytes) { return move(to, from, bytes, to); }
int cuMemcpyDtoH_v2(void* to, const void* from, size_t bytes) {
  return move(to, from, bytes, from);
}

// An image is the path of a shared library.
int cuModuleLoadData(Handle* module, const void* image) {
  return !current_context || !(*module = dlopen(static_cast<const char*>(image), RTLD_NOW));
}
int cuModuleGetFunction(Handle* function, Handle module, const char* name) {
  return !(*function = dlsym(module, name));
}
int cuLaunchKernel(Handle function, unsigned grid, unsigned, unsigned, unsigned, unsigned, unsigned,
                   unsigned, Handle, void** arguments, void**) {
  if (grid == 0 || !current_context) return kInvalid;
  ++state.launches;
  run_grid(reinterpret_cast<void (*)(const void*)>(function), grid, arguments[0]);
  return 0;
}

int nvrtcVersion(int* major, int* minor) { return give(major, 13) | give(minor, 0); }
int nvrtcGetNumSupportedArchs(int* count) { return give(count, 2); }
int nvrtcGetSupportedArchs(int* known) { return give(known, 75) | give(known + 1, 90); }
int nvrtcCreateProgram(Handle*, const char*, const char*, int, const char* const*,
                       const char* const*) {
  return kInvalid;
}
int nvrtcCompileProgram(Handle, int, const char* const*) { return kInvalid; }
int nvrtcGetProgramLogSize(Handle, size_t*) { return kInvalid; }
int nvrtcGetProgramLog(Handle, char*) { return kInvalid; }
int nvrtcGetCUBINSize(Handle, size_t*) { return kInvalid; }
int nvrtcGetCUBIN(Handle, char*) { return kInvalid; }
int nvrtcGetPTXSize(Handle, size_t*) { return kInvalid; }
int nvrtcGetPTX(Handle, char*) { return kInvalid; }
int nvrtcDestroyProgram(Handle*) { return kInvalid; }

int cublasCreate_v2(Handle* handle) { return !current_context | give(handle, &used); }
int cublasSetMathMode(Handle, int) { return 0; }
int cublasGemmStridedBatchedEx_64(Handle, int a_operation, int b_operation, long long m,
                                  long long n, long long k, const void* alpha, const void* a,
                                  int type, long long lda, long long a_stride, const void* b, int,
                                  long long ldb, long long b_stride, const void* beta, void* c,
                                  int result_type, long long ldc, long long c_stride,
                                  long long count, int, int) {
  const Matrices left{a, a_operation, lda, a_stride}, right{b, b_operation, ldb, b_stride};
  const Product product{left, right, {c, CUBLAS_OP_N, ldc, c_stride}, m, n, k, count, alpha, beta};
  if (type == CUDA_R_16BF && state.capabilities[0] < 80) return kInvalid;
  if (result_type == CUDA_R_32F && type == CUDA_R_16F) return product.run<Half, float>();
  if (result_type == CUDA_R_32F && type == CUDA_R_16BF) return product.run<BFloat16, float>();
  if (result_type != type) return kInvalid;
  if (type == CUDA_R_16F) return product.run<Half>();
  if (type == CUDA_R_16BF) return product.run<BFloat16>();
  if (type == CUDA_R_32F) return product.run<float>();
  if (type == CUDA_R_64F) return product.run<double>();
  return type == CUDA_C_32F ? product.run<Complex<float>>() : product.run<Complex<double>>();
}
int cublasGemmEx_64(Handle handle, int a_operation, int b_operation, long long m, long long n,
                    long long k, const void* alpha, const void* a, int type, long long lda,
                    const void* b, int, long long ldb, const void* beta, void* c, int result_type,
                    long long ldc, int, int) {
  return cublasGemmStridedBatchedEx_64(handle, a_operation, b_operation, m, n, k, alpha, a, type,
                                       lda, 0, b, type, ldb, 0, beta, c, result_type, ldc, 0, 1, 0,
                                       0);
}

}  // extern "C"
}  // namespace tt::cuda
