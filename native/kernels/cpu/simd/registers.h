// SIMD registers for kernels that place their data in them by hand.
#pragma once

#include <utility>

#include "core/numbers.h"

#if TT_VECTOR_BYTES > 16
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

#define TT_UNROLL _Pragma("GCC unroll 16")

namespace tt::cpu::TT_ISA::registers {

#if TT_VECTOR_BYTES == 64 || defined(__aarch64__)
inline constexpr int kCount = 32;
#else
inline constexpr int kCount = 16;
#endif

template <class T>
struct Register {
  typedef T Type __attribute__((vector_size(TT_VECTOR_BYTES)));
  typedef T Unaligned __attribute__((vector_size(TT_VECTOR_BYTES), aligned(sizeof(T)), may_alias));
};
template <class T>
using Vector = typename Register<T>::Type;
template <class T>
inline constexpr int kLanes = TT_VECTOR_BYTES / sizeof(T);

template <class T>
TT_INLINE Vector<T> load(const T* from) {
  return *reinterpret_cast<const typename Register<T>::Unaligned*>(from);
}

template <class T>
TT_INLINE void store(T* to, Vector<T> vector) {
  *reinterpret_cast<typename Register<T>::Unaligned*>(to) = vector;
}

// For a vector with several uses. GCC would otherwise read it from memory again for each.
template <class T>
TT_INLINE Vector<T> load_once(const T* from) {
  Vector<T> vector = load(from);
#ifdef __x86_64__
  asm("" : "+v"(vector));
#endif
  return vector;
}

template <class T>
TT_INLINE Vector<T> splat(T value) {
  return value - Vector<T>{};
}

// Reads and writes the first `count` lanes and touches no memory beyond. Other lanes read as zero.
template <class T>
class FirstLanes {
 public:
#if TT_VECTOR_BYTES == 64
  TT_INLINE explicit FirstLanes(int64 count) : mask_((1u << (count * (sizeof(T) / 4))) - 1) {}
  TT_INLINE Vector<T> load(const T* from) const {
    return Vector<T>(_mm512_maskz_loadu_ps(mask_, from));
  }
  TT_INLINE void store(T* to, Vector<T> vector) const {
    _mm512_mask_storeu_ps(to, mask_, __m512(vector));
  }
  TT_INLINE void store_even(T* to, Vector<T> vector) const {
    _mm512_mask_storeu_ps(to, mask_ & (sizeof(T) == 4 ? 0x5555 : 0x3333), __m512(vector));
  }

 private:
  __mmask16 mask_;
#elif TT_VECTOR_BYTES == 32
  TT_INLINE explicit FirstLanes(int64 count)
      : mask_(__m256i(Vector<int32>{0, 1, 2, 3, 4, 5, 6, 7} < int32(count * (sizeof(T) / 4)))),
        bytes_(int(count * sizeof(T))) {}
  TT_INLINE Vector<T> load(const T* from) const {
    return Vector<T>(_mm256_maskload_ps(reinterpret_cast<const float*>(from), mask_));
  }
  // In pieces, since a masked store takes as long as twenty plain ones on AMD's processors.
  TT_INLINE void store(T* to, Vector<T> vector) const {
    if (bytes_ >= 32) return registers::store(to, vector);
    char* at = reinterpret_cast<char*>(to);
    __m128 rest = _mm256_castps256_ps128(__m256(vector));
    if (bytes_ >= 16) {
      __builtin_memcpy(at, &rest, 16);
      at += 16, rest = _mm256_extractf128_ps(__m256(vector), 1);
    }
    if (bytes_ & 8) {
      __builtin_memcpy(at, &rest, 8);
      at += 8, rest = _mm_movehl_ps(rest, rest);
    }
    if (sizeof(T) == 4 && (bytes_ & 4)) __builtin_memcpy(at, &rest, 4);
  }

 private:
  __m256i mask_;
  int bytes_;
#else
  TT_INLINE explicit FirstLanes(int64 count) : count_(count) {}
  TT_INLINE Vector<T> load(const T* from) const {
    if (count_ >= kLanes<T>) return registers::load(from);
    if constexpr (kLanes<T> == 2) {
      return Vector<T>{lane(from, 0), lane(from, 1)};
    } else {
      return Vector<T>{lane(from, 0), lane(from, 1), lane(from, 2), lane(from, 3)};
    }
  }
  TT_INLINE void store(T* to, Vector<T> vector) const {
    if (count_ >= kLanes<T>) return registers::store(to, vector);
    TT_UNROLL for (int i = 0; i < kLanes<T>; ++i) {
      if (i < count_) to[i] = vector[i];
    }
  }

 private:
  TT_INLINE T lane(const T* from, int i) const { return i < count_ ? from[i] : T(0); }
  int64 count_;
#endif
};

// Reads the lanes from `begin` up to `end`, either of which may lie outside the vector, and touches
// no other memory. Other lanes read as zero.
template <class T>
class LaneRange {
 public:
#if TT_VECTOR_BYTES == 64
  TT_INLINE LaneRange(int64 begin, int64 end)
      : mask_(((1u << words(end)) - 1) & -(1u << words(begin))) {}
  TT_INLINE Vector<T> load(const T* from) const {
    return Vector<T>(_mm512_maskz_loadu_ps(mask_, from));
  }

 private:
  __mmask16 mask_;
#elif TT_VECTOR_BYTES == 32
  TT_INLINE LaneRange(int64 begin, int64 end) {
    const Vector<int32> places{0, 1, 2, 3, 4, 5, 6, 7};
    mask_ = __m256i((places >= words(begin)) & (places < words(end)));
  }
  TT_INLINE Vector<T> load(const T* from) const {
    return Vector<T>(_mm256_maskload_ps(reinterpret_cast<const float*>(from), mask_));
  }

 private:
  __m256i mask_;
#else
  TT_INLINE LaneRange(int64 begin, int64 end) : begin_(begin), end_(end) {}
  TT_INLINE Vector<T> load(const T* from) const {
    if (begin_ <= 0 && end_ >= kLanes<T>) return registers::load(from);
    Vector<T> some = {};
    TT_UNROLL for (int i = 0; i < kLanes<T>; ++i) {
      if (i >= begin_ && i < end_) some[i] = from[i];
    }
    return some;
  }

 private:
  int64 begin_, end_;
#endif
  TT_INLINE static int32 words(int64 lanes) {
    return int32((lanes < 0 ? 0 : lanes < kLanes<T> ? lanes : kLanes<T>)*(sizeof(T) / 4));
  }
};

// a * b + c, rounded once where the instruction set can.
template <class V>
TT_INLINE V multiply_add(V a, V b, V c) {
  [[maybe_unused]] constexpr bool single = is_same<V, Vector<float>>;
  [[maybe_unused]] constexpr bool twice = is_same<V, Vector<double>>;
#if TT_VECTOR_BYTES == 64
  if constexpr (single) return _mm512_fmadd_ps(a, b, c);
  if constexpr (twice) return _mm512_fmadd_pd(a, b, c);
#elif TT_VECTOR_BYTES == 32
  if constexpr (single) return _mm256_fmadd_ps(a, b, c);
  if constexpr (twice) return _mm256_fmadd_pd(a, b, c);
#elif defined(__aarch64__)
  if constexpr (single) return vfmaq_f32(c, a, b);
  if constexpr (twice) return vfmaq_f64(c, a, b);
#endif
  return a * b + c;
}

// Lane i of the result is lane `Pick::of(i, lanes)` of a followed by b.
template <class Pick, class V, int... kLane>
TT_INLINE V shuffle(V a, V b, std::integer_sequence<int, kLane...>) {
#ifdef __clang__
  return __builtin_shufflevector(a, b, Pick::of(kLane, sizeof...(kLane))...);
#else
  return __builtin_shuffle(a, b, decltype(a < b){Pick::of(kLane, sizeof...(kLane))...});
#endif
}

template <class Pick, class V>
TT_INLINE V shuffle(V a, V b) {
  return shuffle<Pick>(a, b, std::make_integer_sequence<int, sizeof(V) / sizeof(a[0])>());
}

struct EvenLanes {
  static consteval int of(int lane, int) { return 2 * lane; }
};

struct OddLanes {
  static consteval int of(int lane, int) { return 2 * lane + 1; }
};

// Of the runs of kRun lanes, the even ones (or the odd ones) from a and b in turn.
template <int kRun, bool kOdd>
struct Runs {
  static consteval int of(int lane, int lanes) {
    return lane + (lane & kRun ? lanes - kRun : 0) + kOdd * kRun;
  }
};

template <class T, int kRun = kLanes<T> / 2>
TT_INLINE void transpose(Vector<T> (&square)[kLanes<T>]) {
  TT_UNROLL for (int i = 0; i < kLanes<T>; ++i) {
    if (i & kRun) continue;
    const Vector<T> upper = square[i], lower = square[i | kRun];
    square[i] = shuffle<Runs<kRun, false>>(upper, lower);
    square[i | kRun] = shuffle<Runs<kRun, true>>(upper, lower);
  }
  if constexpr (kRun > 1) transpose<T, kRun / 2>(square);
}

template <class T, int kRun = kLanes<T> / 2>
TT_INLINE T sum_of_lanes(Vector<T> vector) {
  vector += shuffle<Runs<kRun, true>>(vector, vector);
  if constexpr (kRun > 1) return sum_of_lanes<T, kRun / 2>(vector);
  return vector[0];
}

// Lane i of the result is `sum_of_lanes(vectors[i])`, to the bit. The vectors are overwritten.
template <class T, int kRun = kLanes<T> / 2>
TT_INLINE Vector<T> sums_of_lanes(Vector<T> (&vectors)[kLanes<T>]) {
  TT_UNROLL for (int i = 0; i < kRun; ++i) {
    const Vector<T> a = vectors[i], b = vectors[i + kRun];
    vectors[i] = shuffle<Runs<kRun, false>>(a, b) + shuffle<Runs<kRun, true>>(a, b);
  }
  if constexpr (kRun > 1) return sums_of_lanes<T, kRun / 2>(vectors);
  return vectors[0];
}

}  // namespace tt::cpu::TT_ISA::registers
