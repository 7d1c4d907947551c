// The GPU intrinsics that kernels use. For a host compiler they are only declared, so that device
// code also compiles there, and the tests' emulator defines them.
#pragma once

#include "core/numbers.h"

#ifndef TT_ENTRY
#define TT_ENTRY entry
#endif

#ifdef __CUDACC_RTC__
#define TT_KERNEL(...)                                               \
  extern "C" __global__ __launch_bounds__(kBlockSize) void TT_ENTRY( \
      const __grid_constant__ __VA_ARGS__ parameters)
#define TT_SHARED __shared__
#define TT_UNROLL _Pragma("unroll")
#define TT_NO_UNROLL _Pragma("unroll 1")
#else
#define TT_KERNEL(...) extern "C" void TT_ENTRY(const __VA_ARGS__& parameters)
#define TT_SHARED static
#define TT_UNROLL
#define TT_NO_UNROLL
#endif

namespace tt::cuda {

inline constexpr int kBlockBits = 8, kBlockSize = 1 << kBlockBits;
inline constexpr int kWarpBits = 5, kWarpSize = 1 << kWarpBits;

#ifdef __CUDACC_RTC__

TT_INLINE int thread_in_block() { return threadIdx.x; }
TT_INLINE int64 block_index() { return blockIdx.x; }
// Every thread of a block must reach these two.
TT_INLINE void sync_block() { __syncthreads(); }
TT_INLINE uint32 exchange_in_warp(uint32 word, int mask) {
  return __shfl_xor_sync(~0u, word, mask);
}

TT_INLINE void add_atomically(double* at, double value) { atomicAdd(at, value); }
TT_INLINE void add_atomically(int64* at, int64 value) {
  atomicAdd(reinterpret_cast<uint64*>(at), uint64(value));
}

// As `cast`, in one instruction.
TT_INLINE float from_half(Half x) {
  float wide;
  asm("cvt.f32.f16 %0, %1;" : "=f"(wide) : "h"(x.bits));
  return wide;
}
TT_INLINE Half to_half(float x) {
  Half narrow;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(narrow.bits) : "f"(x));
  return narrow;
}
TT_INLINE BFloat16 to_bfloat16(float x) {
#if __CUDA_ARCH__ >= 800
  BFloat16 narrow;
  asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(narrow.bits) : "f"(x));
  return narrow;
#else
  return round_to_bfloat16(x);
#endif
}

#else

int thread_in_block();
int64 block_index();
void sync_block();
uint32 exchange_in_warp(uint32 word, int mask);
void add_atomically(double* at, double value);
void add_atomically(int64* at, int64 value);
TT_INLINE float from_half(Half x) { return widen(x); }
TT_INLINE Half to_half(float x) { return round_to_half(x); }
TT_INLINE BFloat16 to_bfloat16(float x) { return round_to_bfloat16(x); }

#endif

TT_INLINE int64 thread_in_grid() { return block_index() * kBlockSize + thread_in_block(); }

template <class To, class From>
TT_INLINE To convert(From x) {
  if constexpr (is_same<To, From>) {
    return x;
  } else if constexpr (is_same<From, Half>) {
    return convert<To>(from_half(x));
  } else if constexpr (is_same<To, Half>) {
    return to_half(cast<float>(x));
  } else if constexpr (is_same<To, BFloat16>) {
    return to_bfloat16(cast<float>(x));
  } else {
    return cast<To>(x);
  }
}

}  // namespace tt::cuda
