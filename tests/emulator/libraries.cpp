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
  return 0;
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

  template <class T>
  int run() const {
    using C = Computed<T>;
    if (!a.holds(m, k) || !b.holds(k, n) || !c.holds(m, n)) return kInvalid;
    for (int64 at = 0; at < count * m * n; ++at) {
      const int64 batch = at / (m * n), i = at % m, j = at / m % n;
      C total{};
      for (int64 l = 0; l < k; ++l) {
        total += cast<C>(a.at<T>(batch, i, l)) * cast<C>(b.at<T>(batch, l, j));
      }
      total *= *static_cast<const C*>(alpha);
      T& result = c.at<T>(batch, i, j);
      if (const C kept = *static_cast<const C*>(beta); kept != 0) total += kept * cast<C>(result);
      result = cast<T>(total);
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

int cuInit(unsigned) { return 0; }
int cuGetErrorString(int, const char** words) { return give(words, "refused by the emulator"); }
int cuDriverGetVersion(int* version) { return give(version, 13000); }
int cuDeviceGetCount(int* count) { return give(count, sizeof contexts); }
int cuDeviceGet(int* device, int index) { return give(device, index); }
int cuDeviceGetName(char* name, int, int) { return !std::strcpy(name, "Emulated GPU"); }
int cuDeviceGetAttribute(int* value, int which, int) {
  return give(value, which == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR ? 9 : 1);
}
int cuDevicePrimaryCtxRetain(Handle* context, int i) { return give(context, &contexts[i]); }
int cuCtxGetCurrent(Handle* context) { return give(context, current_context); }
int cuCtxSetCurrent(Handle context) { return give(&current_context, context); }
int cuCtxSynchronize() { return !current_context; }
int cuStreamSynchronize(Handle) { return !current_context; }

int cuMemGetInfo_v2(size_t* free, size_t* total) {
  return give(free, kMemory - used) | give(total, kMemory);
}
int cuMemPoolCreate(Handle* pool, const PoolProperties*) { return give(pool, &used); }
int cuMemPoolSetAttribute(Handle, int, void*) { return 0; }
int cuMemPoolGetAttribute(Handle, int, void* value) {
  return give(static_cast<size_t*>(value), used);
}
int cuMemPoolTrimTo(Handle, size_t) { return 0; }
int cuMemAllocFromPoolAsync(void** block, size_t bytes, Handle, Handle) {
  if (bytes > kMemory - used) return CUDA_ERROR_OUT_OF_MEMORY;
  if (posix_memalign(block, 256, bytes)) return CUDA_ERROR_OUT_OF_MEMORY;
  // An element that nothing wrote reads as NaN.
  std::memset(*block, 0xff, bytes);
  used += blocks[static_cast<char*>(*block)] = bytes;
  return 0;
}
int cuMemFreeAsync(void* block, Handle) {
  used -= blocks.extract(static_cast<char*>(block)).mapped();
  std::free(block);
  return 0;
}
int cuMemHostAlloc(void** block, size_t bytes, unsigned) {
  return bytes > kMemory || posix_memalign(block, 256, bytes) ? CUDA_ERROR_OUT_OF_MEMORY : 0;
}
int cuMemFreeHost(void* block) { return std::free(block), 0; }
int cuMemcpyHtoD_v2(void* to, const void* from, size_t bytes) { return move(to, from, bytes, to); }
int cuMemcpyDtoH_v2(void* to, const void* from, size_t bytes) {
  return move(to, from, bytes, from);
}
int cuMemcpyHtoDAsync_v2(void* to, const void* from, size_t bytes, Handle) {
  return move(to, from, bytes, to);
}

// An image is the path of a shared library.
int cuModuleLoadData(Handle* module, const void* image) {
  return !(*module = dlopen(static_cast<const char*>(image), RTLD_NOW));
}
int cuModuleGetFunction(Handle* function, Handle module, const char* name) {
  return !(*function = dlsym(module, name));
}
int cuLaunchKernel(Handle function, unsigned grid, unsigned, unsigned, unsigned, unsigned, unsigned,
                   unsigned, Handle, void** arguments, void**) {
  if (grid == 0 || !current_context) return kInvalid;
  run_grid(reinterpret_cast<void (*)(const void*)>(function), grid, arguments[0]);
  return 0;
}

int nvrtcVersion(int* major, int* minor) { return give(major, 13) | give(minor, 0); }
int nvrtcCreateProgram(Handle*, const char*, const char*, int, const char* const*,
                       const char* const*) {
  return kInvalid;
}
int nvrtcCompileProgram(Handle, int, const char* const*) { return kInvalid; }
int nvrtcGetProgramLogSize(Handle, size_t*) { return kInvalid; }
int nvrtcGetProgramLog(Handle, char*) { return kInvalid; }
int nvrtcGetCUBINSize(Handle, size_t*) { return kInvalid; }
int nvrtcGetCUBIN(Handle, char*) { return kInvalid; }
int nvrtcDestroyProgram(Handle*) { return kInvalid; }

int cublasCreate_v2(Handle* handle) { return give(handle, &used); }
int cublasSetMathMode(Handle, int) { return 0; }
int cublasGemmStridedBatchedEx_64(Handle, int a_operation, int b_operation, long long m,
                                  long long n, long long k, const void* alpha, const void* a,
                                  int type, long long lda, long long a_stride, const void* b, int,
                                  long long ldb, long long b_stride, const void* beta, void* c, int,
                                  long long ldc, long long c_stride, long long count, int, int) {
  const Matrices left{a, a_operation, lda, a_stride}, right{b, b_operation, ldb, b_stride};
  const Product product{left, right, {c, CUBLAS_OP_N, ldc, c_stride}, m, n, k, count, alpha, beta};
  if (type == CUDA_R_16F) return product.run<Half>();
  if (type == CUDA_R_16BF) return product.run<BFloat16>();
  if (type == CUDA_R_32F) return product.run<float>();
  if (type == CUDA_R_64F) return product.run<double>();
  return type == CUDA_C_32F ? product.run<Complex<float>>() : product.run<Complex<double>>();
}
int cublasGemmEx_64(Handle handle, int a_operation, int b_operation, long long m, long long n,
                    long long k, const void* alpha, const void* a, int type, long long lda,
                    const void* b, int, long long ldb, const void* beta, void* c, int,
                    long long ldc, int, int) {
  return cublasGemmStridedBatchedEx_64(handle, a_operation, b_operation, m, n, k, alpha, a, type,
                                       lda, 0, b, type, ldb, 0, beta, c, type, ldc, 0, 1, 0, 0);
}

}  // extern "C"
}  // namespace tt::cuda
