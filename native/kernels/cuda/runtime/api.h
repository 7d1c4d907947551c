// The parts of NVIDIA's libraries that we call, declared here so that the build needs no toolkit.
// tests/cuda/test_api.py compares each line with NVIDIA's headers.
#pragma once

#include <cstddef>

namespace tt::cuda {

using Handle = void*;
using std::size_t;

// Every function returns a status, which is 0 for success. Enums are ints here.
#define TT_DRIVER_FUNCTIONS(X)                                                                    \
  X(cuInit, unsigned)                                                                             \
  X(cuGetErrorString, int, const char**)                                                          \
  X(cuDriverGetVersion, int*)                                                                     \
  X(cuDeviceGetCount, int*)                                                                       \
  X(cuDeviceGet, int*, int)                                                                       \
  X(cuDeviceGetName, char*, int, int)                                                             \
  X(cuDeviceGetAttribute, int*, int, int)                                                         \
  X(cuDevicePrimaryCtxRetain, Handle*, int)                                                       \
  X(cuCtxGetCurrent, Handle*)                                                                     \
  X(cuCtxSetCurrent, Handle)                                                                      \
  X(cuCtxSynchronize)                                                                             \
  X(cuStreamSynchronize, Handle)                                                                  \
  X(cuMemGetInfo_v2, size_t*, size_t*)                                                            \
  X(cuMemPoolCreate, Handle*, const PoolProperties*)                                              \
  X(cuMemPoolSetAttribute, Handle, int, void*)                                                    \
  X(cuMemPoolGetAttribute, Handle, int, void*)                                                    \
  X(cuMemPoolTrimTo, Handle, size_t)                                                              \
  X(cuMemAllocFromPoolAsync, void**, size_t, Handle, Handle)                                      \
  X(cuMemFreeAsync, void*, Handle)                                                                \
  X(cuMemHostAlloc, void**, size_t, unsigned)                                                     \
  X(cuMemFreeHost, void*)                                                                         \
  X(cuMemcpyHtoD_v2, void*, const void*, size_t)                                                  \
  X(cuMemcpyDtoH_v2, void*, const void*, size_t)                                                  \
  X(cuEventCreate, Handle*, unsigned)                                                             \
  X(cuEventQuery, Handle)                                                                         \
  X(cuEventDestroy_v2, Handle)                                                                    \
  X(cuCtxRecordEvent, Handle, Handle)                                                             \
  X(cuStreamWaitEvent, Handle, Handle, unsigned)                                                  \
  X(cuModuleLoadData, Handle*, const void*)                                                       \
  X(cuModuleGetFunction, Handle*, Handle, const char*)                                            \
  X(cuLaunchKernel, Handle, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, \
    Handle, void**, void**)

#define TT_NVRTC_FUNCTIONS(X)                                                       \
  X(nvrtcVersion, int*, int*)                                                       \
  X(nvrtcGetNumSupportedArchs, int*)                                                \
  X(nvrtcGetSupportedArchs, int*)                                                   \
  X(nvrtcCreateProgram, Handle*, const char*, const char*, int, const char* const*, \
    const char* const*)                                                             \
  X(nvrtcCompileProgram, Handle, int, const char* const*)                           \
  X(nvrtcGetProgramLogSize, Handle, size_t*)                                        \
  X(nvrtcGetProgramLog, Handle, char*)                                              \
  X(nvrtcGetCUBINSize, Handle, size_t*)                                             \
  X(nvrtcGetCUBIN, Handle, char*)                                                   \
  X(nvrtcGetPTXSize, Handle, size_t*)                                               \
  X(nvrtcGetPTX, Handle, char*)                                                     \
  X(nvrtcDestroyProgram, Handle*)

#define TT_CUBLAS_FUNCTIONS(X)                                                                     \
  X(cublasCreate_v2, Handle*)                                                                      \
  X(cublasSetMathMode, Handle, int)                                                                \
  X(cublasGemmEx_64, Handle, int, int, long long, long long, long long, const void*, const void*,  \
    int, long long, const void*, int, long long, const void*, void*, int, long long, int, int)     \
  X(cublasGemmStridedBatchedEx_64, Handle, int, int, long long, long long, long long, const void*, \
    const void*, int, long long, long long, const void*, int, long long, long long, const void*,   \
    void*, int, long long, long long, long long, int, int)

enum Constant : int {
  CUDA_ERROR_OUT_OF_MEMORY = 2,
  CUDA_ERROR_NOT_READY = 600,
  CU_EVENT_DISABLE_TIMING = 2,
  CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT = 16,
  CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR = 75,
  CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR = 76,
  CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED = 115,
  CU_MEM_ALLOCATION_TYPE_PINNED = 1,
  CU_MEM_LOCATION_TYPE_DEVICE = 1,
  CU_MEMHOSTALLOC_PORTABLE = 1,
  CU_MEMHOSTALLOC_DEVICEMAP = 2,
  CU_MEMPOOL_ATTR_RELEASE_THRESHOLD = 4,
  CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT = 5,
  CUBLAS_STATUS_ALLOC_FAILED = 3,
  CUBLAS_OP_N = 0,
  CUBLAS_OP_T = 1,
  CUBLAS_GEMM_DEFAULT = -1,
  CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION = 16,
  CUBLAS_COMPUTE_32F = 68,
  CUBLAS_COMPUTE_64F = 70,
  CUDA_R_32F = 0,
  CUDA_R_64F = 1,
  CUDA_R_16F = 2,
  CUDA_C_32F = 4,
  CUDA_C_64F = 5,
  CUDA_R_16BF = 14,
};

// CUmemPoolProps.
struct alignas(8) PoolProperties {
  int allocation_type;
  int handle_types;
  int location_type;
  int location_id;
  char zeros[72];
};

#define TT_FUNCTION_POINTER(name, ...) int (*name)(__VA_ARGS__);
struct Driver {
  TT_DRIVER_FUNCTIONS(TT_FUNCTION_POINTER)
};
struct Nvrtc {
  TT_NVRTC_FUNCTIONS(TT_FUNCTION_POINTER)
};
struct Cublas {
  TT_CUBLAS_FUNCTIONS(TT_FUNCTION_POINTER)
};
#undef TT_FUNCTION_POINTER

}  // namespace tt::cuda
