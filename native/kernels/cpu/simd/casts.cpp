#include "kernels/cpu/blocks.h"
#include "kernels/cpu/simd/loop.h"

#ifdef __AVX2__
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

namespace tt::cpu::TT_ISA {
namespace {

constexpr int64 kBlock = 512;

template <class To, class From>
TT_INLINE void cast_each(void* result, const void* source, int64 begin, int64 end) {
  TT_INDEPENDENT
  for (int64 i = begin; i < end; ++i) {
    store_element(result, i, cast<To>(load_element<From>(source, i)));
  }
}

// Before AVX-512, vectors convert only between floats and int32, which most values fit. A narrow
// integer is also made sooner from that than from int64.
template <class To, class From>
constexpr bool kPrefersInt32 =
    (is_floating<From> && is_integer<To> && sizeof(To) < 4) ||
    (TT_VECTOR_BYTES < 64 &&
     ((is_floating<From> && is_same<To, int64>) || (is_same<From, int64> && is_floating<To>)));

template <class T>
TT_INLINE bool all_fit_int32(const T* x, int64 count) {
  math::Bits<T> misses = 0;
  for (int64 i = 0; i < count; ++i) {
    if constexpr (is_floating<T>) {
      misses |= math::bits_of(math::abs(x[i]) < T(0x1p31) ? T(0) : T(1));
    } else {
      misses |= (uint64(x[i]) + (uint64(1) << 31)) >> 32;
    }
  }
  return !misses;
}

template <class To, class From>
void cast_through_int32(void* result, const void* source, int64 count) {
  for (int64 begin = 0; begin < count; begin += kBlock) {
    const int64 end = math::at_most(begin + kBlock, count);
    const From* x = static_cast<const From*>(source);
    if (!all_fit_int32(x + begin, end - begin)) {
      cast_each<To, From>(result, source, begin, end);
      continue;
    }
    TT_INDEPENDENT
    for (int64 i = begin; i < end; ++i) store_element(result, i, To(int32(x[i])));
  }
}

// A 16-bit float is always cast by way of float32, so it needs loops only to and from that.
[[gnu::noinline, maybe_unused]] void cast_through_float(void* result, DType to, const void* source,
                                                        DType from, int64 to_size, int64 from_size,
                                                        int64 count) {
  const Loop widen = widest_cast(DType::Float32, from), narrow = widest_cast(to, DType::Float32);
  alignas(64) float floats[kBlock];
  const void* const middle = floats;
  for (int64 begin = 0; begin < count; begin += kBlock) {
    const void* const part = static_cast<const char*>(source) + begin * from_size;
    widen(floats, &part, math::at_most(count - begin, kBlock));
    narrow(static_cast<char*>(result) + begin * to_size, &middle,
           math::at_most(count - begin, kBlock));
  }
}

template <class To>
struct CastTo {
  template <class From>
  static void loop(void* result, const void* const* inputs, int64 count) {
    if constexpr ((is_half<From> && !is_same<To, float>) ||
                  (is_half<To> && !is_same<From, float>)) {
      cast_through_float(result, dtype_of<To>, inputs[0], dtype_of<From>, sizeof(To), sizeof(From),
                         count);
    } else if constexpr (kPrefersInt32<To, From>) {
      cast_through_int32<To, From>(result, inputs[0], count);
    } else {
      cast_each<To, From>(result, inputs[0], 0, count);
    }
  }
};

#ifdef __AVX2__
// Every processor with AVX2 converts float16 in hardware.
template <class To, class From>
[[gnu::target("f16c")]] void convert_float16(void* result, const void* const* inputs, int64 count) {
  To* to = static_cast<To*>(result);
  const From* from = static_cast<const From*>(inputs[0]);
  int64 i = 0;
#if TT_VECTOR_BYTES == 64
  for (; i + 16 <= count; i += 16) {
    if constexpr (is_same<To, Half>) {
      _mm256_storeu_epi16(to + i, _mm512_maskz_cvtps_ph(0xffff, _mm512_loadu_ps(from + i),
                                                        _MM_FROUND_TO_NEAREST_INT));
    } else {
      _mm512_storeu_ps(to + i, _mm512_maskz_cvtph_ps(0xffff, _mm256_loadu_epi16(from + i)));
    }
  }
#endif
  for (; i + 8 <= count; i += 8) {
    if constexpr (is_same<To, Half>) {
      const __m128i halves = _mm256_cvtps_ph(_mm256_loadu_ps(from + i), _MM_FROUND_TO_NEAREST_INT);
      _mm_storeu_si128(reinterpret_cast<__m128i*>(to + i), halves);
    } else {
      const __m128i halves = _mm_loadu_si128(reinterpret_cast<const __m128i*>(from + i));
      _mm256_storeu_ps(to + i, _mm256_cvtph_ps(halves));
    }
  }
  for (; i < count; ++i) {
    if constexpr (is_same<To, Half>) {
      to[i] = {_cvtss_sh(from[i], _MM_FROUND_TO_NEAREST_INT)};
    } else {
      to[i] = _cvtsh_ss(from[i].bits);
    }
  }
}

// Interleaving with zeros is a third quicker than the compiler's extension and shift.
[[maybe_unused]] void widen_bfloat16s(void* result, const void* const* inputs, int64 count) {
  const BFloat16* from = static_cast<const BFloat16*>(inputs[0]);
  int64 i = 0;
  for (; i + 16 <= count; i += 16) {
    const __m256i halves = _mm256_permute4x64_epi64(
        _mm256_loadu_si256(reinterpret_cast<const __m256i*>(from + i)), 0b11011000);
    __m256i* const to = reinterpret_cast<__m256i*>(static_cast<float*>(result) + i);
    _mm256_storeu_si256(to, _mm256_unpacklo_epi16(__m256i{}, halves));
    _mm256_storeu_si256(to + 1, _mm256_unpackhi_epi16(__m256i{}, halves));
  }
  cast_each<float, BFloat16>(result, from, i, count);
}

// The compiler would narrow with several shuffles, and test each vector for NaN on its own.
[[maybe_unused]] void round_to_bfloat16s(void* result, const void* const* inputs, int64 count) {
  typedef uint32 Words __attribute__((vector_size(32)));
  const auto rounded = [](__m256 x) {
    return __m256i((Words(x) + 0x7fffu + (Words(x) >> 16 & 1u)) >> 16);
  };
  const auto with_plain_nans = [](__m256 x) {
    return _mm256_blendv_ps(x, __m256(Words{} + 0x7fc00000u), _mm256_cmp_ps(x, x, _CMP_UNORD_Q));
  };
  const float* from = static_cast<const float*>(inputs[0]);
  int64 i = 0;
  for (; i + 16 <= count; i += 16) {
    __m256 a = _mm256_loadu_ps(from + i), b = _mm256_loadu_ps(from + i + 8);
    if (_mm256_movemask_ps(_mm256_cmp_ps(a, b, _CMP_UNORD_Q))) [[unlikely]] {
      a = with_plain_nans(a), b = with_plain_nans(b);
    }
    const __m256i packed = _mm256_packus_epi32(rounded(a), rounded(b));
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(static_cast<BFloat16*>(result) + i),
                        _mm256_permute4x64_epi64(packed, 0b11011000));
  }
  cast_each<BFloat16, float>(result, from, i, count);
}
#elif defined(__aarch64__)
template <class To, class From>
void convert_float16(void* result, const void* const* inputs, int64 count) {
  To* to = static_cast<To*>(result);
  const From* from = static_cast<const From*>(inputs[0]);
  int64 i = 0;
  for (; i + 4 <= count; i += 4) {
    if constexpr (is_same<To, Half>) {
      vst1_u16(&to[i].bits, vreinterpret_u16_f16(vcvt_f16_f32(vld1q_f32(from + i))));
    } else {
      vst1q_f32(to + i, vcvt_f32_f16(vreinterpret_f16_u16(vld1_u16(&from[i].bits))));
    }
  }
  for (; i < count; ++i) to[i] = cast<To>(from[i]);
}
#endif

// The wider instruction sets convert among the common dtypes, from those to any integer, and from
// float32, and leave the rest to the baseline.
template <class To>
consteval Loops casts_to() {
  constexpr DTypes kCommon = kCompiledDTypes - kHalf;
  constexpr DTypes kSources = kIsBaseline                    ? kAll
                              : is_same<To, float>           ? kOrdered
                              : kCommon.may_be(dtype_of<To>) ? kCommon
                              : is_integer<To>               ? kCommon - kBool
                                                             : DTypes(DType::Float32);
  return loops_for<CastTo<To>, kSources - dtype_of<To>>();
}

#define TT_CASTS_TO(name, T) casts_to<T>(),
constexpr Loops kCasts[] = {TT_FOR_EACH_ELEMENT_TYPE(TT_CASTS_TO)};
#undef TT_CASTS_TO

}  // namespace

Loop cast_loop(DType to, DType from) {
#if defined(__AVX2__) || defined(__aarch64__)
  if (to == DType::Float16 && from == DType::Float32) return convert_float16<Half, float>;
  if (to == DType::Float32 && from == DType::Float16) return convert_float16<float, Half>;
#endif
#if TT_VECTOR_BYTES == 32
  if (to == DType::BFloat16 && from == DType::Float32) return round_to_bfloat16s;
  if (to == DType::Float32 && from == DType::BFloat16) return widen_bfloat16s;
#endif
  return kCasts[int(to)].of[int(from)];
}

}  // namespace tt::cpu::TT_ISA
