#include "kernels/cuda/fused/optimizer.h"

#include "kernels/cuda/addressing.h"
#include "kernels/cuda/fused/device/optimizer.h"
#include "kernels/cuda/runtime/launch.h"

namespace tt::cuda {

void apply_step(const OptimizerStep& step) {
  TakeStep job{.rule = step.rule,
               .narrow_settings = math::rounded_settings<float>(step.settings),
               .settings = step.settings,
               .writes_gradient = step.writes(1)};
  for (int k = 0; k < step.tensors.size(); ++k) {
    job.tensors[k] = elements_of(as_parts(step.tensors[k]));
  }
  const Tensor weight = as_parts(step.tensors[0]);
  for_each<kFloating>(weight.numel(), weight, job);
}

}  // namespace tt::cuda
