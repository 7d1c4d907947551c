#include "kernels/cpu/streaming.h"

#include <cstdint>
#include <cstring>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace tt::cpu {

#ifdef __SSE2__

bool is_worth_streaming(int64 result_bytes) { return result_bytes >= int64(32) << 20; }

void stream_bytes(char* to, const char* from, int64 bytes) {
  constexpr int64 kCacheLine = 64;
  int64 done = 0;
  if (reinterpret_cast<std::uintptr_t>(to) % sizeof(__m128i) == 0) {
    for (; done + kCacheLine <= bytes; done += kCacheLine) {
#pragma GCC unroll 4
      for (int64 at = done; at < done + kCacheLine; at += sizeof(__m128i)) {
        const __m128i part = _mm_loadu_si128(reinterpret_cast<const __m128i*>(from + at));
        _mm_stream_si128(reinterpret_cast<__m128i*>(to + at), part);
      }
    }
  }
  if (done < bytes) std::memcpy(to + done, from + done, bytes - done);
}

void finish_streaming() { _mm_sfence(); }

#else

bool is_worth_streaming(int64) { return false; }
void stream_bytes(char* to, const char* from, int64 bytes) { std::memcpy(to, from, bytes); }
void finish_streaming() {}

#endif

}  // namespace tt::cpu
