#include "kernels/cpu/fused/optimizer.h"

#include "core/threads.h"
#include "kernels/cpu/copy.h"

namespace tt::cpu {

void apply_step(const OptimizerStep& step) {
  const Tensor& weight = step.tensors[0];
  const DType dtype = computed_dtype(weight.dtype());
  Tensor working[math::kMaxStepTensors];
  void* arrays[math::kMaxStepTensors];
  for (int i = 0; i < math::kMaxStepTensors; ++i) {
    working[i] = i < step.tensors.size() ? packed(step.tensors[i], dtype) : working[0];
    arrays[i] = working[i].data();
  }
  const bool is_double = dtype == DType::Float64 || dtype == DType::Complex128;
  parallel_for(weight.numel() << kComplex.may_be(dtype), grain_for(1), [&](int64 begin, int64 end) {
    TT_ACTIVE(step_elements)(step.rule, step.settings, is_double, arrays, begin, end);
  });
  for (int i = 0; i < step.tensors.size(); ++i) {
    if (step.writes(i) && working[i].impl() != step.tensors[i].impl()) {
      copy(step.tensors[i], working[i]);
    }
  }
}

}  // namespace tt::cpu
