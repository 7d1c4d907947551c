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

// Inside tt::cpu:  TT_DECLARE_PER_ISA(void scale(float* x, int64 n);)  TT_ACTIVE(scale)(x, n);
#ifdef TT_X86_ISAS
#define TT_DECLARE_PER_ISA(...) \
  namespace baseline {          \
  __VA_ARGS__                   \
  }                             \
  namespace avx2 {              \
  __VA_ARGS__                   \
  }                             \
  namespace avx512 {            \
  __VA_ARGS__                   \
  }
#define TT_ACTIVE(...)                                                              \
  (::tt::cpu::active_isa == ::tt::cpu::Isa::avx512 ? ::tt::cpu::avx512::__VA_ARGS__ \
   : ::tt::cpu::active_isa == ::tt::cpu::Isa::avx2 ? ::tt::cpu::avx2::__VA_ARGS__   \
                                                   : ::tt::cpu::baseline::__VA_ARGS__)
#else
#define TT_DECLARE_PER_ISA(...) \
  namespace baseline {          \
  __VA_ARGS__                   \
  }
#define TT_ACTIVE(...) (::tt::cpu::baseline::__VA_ARGS__)
#endif
