// Each source in a simd/ folder is compiled once per instruction set, with TT_ISA naming its
// namespace and TT_VECTOR_BYTES its vector width. Such a source must keep all that it defines or
// instantiates inside that namespace: the linker would share any other inline function between the
// sets.
#pragma once

#include <string>
#include <vector>

namespace tt::cpu {

enum class Isa { baseline, avx2, avx512 };

// The best that the processor has, or the one that TYPEDTENSOR_ISA names. Set at import.
extern Isa active_isa;
void choose_isa();
std::string isa_name(Isa isa);
std::vector<Isa> available_isas();

}  // namespace tt::cpu

// These keep their arguments only in a build that has the instruction set.
#ifdef TT_HAS_AVX2
#define TT_IF_AVX2(...) __VA_ARGS__
#else
#define TT_IF_AVX2(...)
#endif
#ifdef TT_HAS_AVX512
#define TT_IF_AVX512(...) __VA_ARGS__
#else
#define TT_IF_AVX512(...)
#endif

// Inside tt::cpu:  TT_DECLARE_PER_ISA(void scale(float* x, int64 n);)  TT_ACTIVE(scale)(x, n);
#define TT_DECLARE_PER_ISA(...) \
  namespace baseline {          \
  __VA_ARGS__                   \
  }                             \
  TT_IF_AVX2(namespace avx2{__VA_ARGS__}) TT_IF_AVX512(namespace avx512{__VA_ARGS__})
#define TT_WHEN_ACTIVE(isa, ...) \
  ::tt::cpu::active_isa == ::tt::cpu::Isa::isa ? ::tt::cpu::isa::__VA_ARGS__:
#define TT_ACTIVE(...)                               \
  (TT_IF_AVX512(TT_WHEN_ACTIVE(avx512, __VA_ARGS__)) \
       TT_IF_AVX2(TT_WHEN_ACTIVE(avx2, __VA_ARGS__))::tt::cpu::baseline::__VA_ARGS__)
