#include "kernels/cpu/isa.h"

#include <cstdlib>

#include "core/error.h"

namespace tt::cpu {

Isa active_isa = Isa::baseline;

std::string isa_name(Isa isa) {
  constexpr const char* names[] = {"baseline", "avx2", "avx512"};
  return names[int(isa)];
}

std::vector<Isa> available_isas() {
  std::vector<Isa> isas{Isa::baseline};
#ifdef TT_HAS_AVX2
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return isas;
  isas.push_back(Isa::avx2);
#endif
#ifdef TT_HAS_AVX512
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl")) {
    isas.push_back(Isa::avx512);
  }
#endif
  return isas;
}

void choose_isa() {
  const char* wanted = std::getenv("TYPEDTENSOR_ISA");
  const std::vector<Isa> isas = available_isas();
  active_isa = isas.back();
  if (!wanted || !*wanted) return;
  std::string choices;
  for (Isa isa : isas) {
    active_isa = isa;
    if (isa_name(isa) == wanted) return;
    choices += join(choices.empty() ? "" : ", ", isa_name(isa));
  }
  fail(ErrorKind::Value, "TYPEDTENSOR_ISA is '", wanted, "', but this processor runs ", choices);
}

}  // namespace tt::cpu
