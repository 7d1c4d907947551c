#include "kernels/cpu/blocks.h"
#include "kernels/cpu/simd/loop.h"

#ifdef __AVX2__
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

namespace tt::cpu::TT_ISA {
namespace {

template <class To>
struct CastTo {
  template <class From>
  static void loop(void* result, const void* const* inputs, int64 count) {
    const void* source = inputs[0];
    TT_INDEPENDENT
    for (int64 i = 0; i < count; ++i) {
      store_element(result, i, cast<To>(load_element<From>(source, i)));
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

// The wider instruction sets convert to and from float32, and leave the rest to the baseline.
template <class To>
consteval Loops casts_to() {
  constexpr DTypes kSources = kIsBaseline || is_same<To, float>      ? kCompiledDTypes
                              : kCompiledDTypes.may_be(dtype_of<To>) ? DTypes(DType::Float32)
                                                                     : DTypes::of_mask(0);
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
  return kCasts[int(to)].of[int(from)];
}

}  // namespace tt::cpu::TT_ISA
