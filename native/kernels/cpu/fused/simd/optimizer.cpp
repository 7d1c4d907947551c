#include "kernels/cpu/fused/optimizer.h"
#include "kernels/cpu/simd/loop.h"

namespace tt::cpu::TT_ISA {
namespace {

template <class T, int kRule = 0>
void step_as(math::OptimizerRule rule, const math::OptimizerSettings<double>& given,
             void* const* arrays, int64 begin, int64 end) {
  if (int(rule) != kRule) {
    if constexpr (kRule + 1 < math::kStepRules)
      step_as<T, kRule + 1>(rule, given, arrays, begin, end);
    return;
  }
  const math::OptimizerSettings<T> settings = math::rounded_settings<T>(given);
  const auto array = [&](int i) { return static_cast<T*>(arrays[i]); };
  T *const weight = array(0), *const grad = array(1), *const a = array(2), *const b = array(3),
           *const c = array(4);
  TT_INDEPENDENT
  for (int64 i = begin; i < end; ++i) {
    math::take_step<math::OptimizerRule(kRule)>(settings, weight[i], grad[i], a[i], b[i], c[i]);
  }
}

}  // namespace

void step_elements(math::OptimizerRule rule, const math::OptimizerSettings<double>& settings,
                   bool is_double, void* const* arrays, int64 begin, int64 end) {
  (is_double ? step_as<double> : step_as<float>)(rule, settings, arrays, begin, end);
}

}  // namespace tt::cpu::TT_ISA
