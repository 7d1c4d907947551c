#include "kernels/cuda/ramp.h"

#include "kernels/cuda/device/ramp.h"
#include "kernels/cuda/runtime/launch.h"

namespace tt::cuda {

void ramp(const Tensor& result, const Scalar& first, const Scalar& step,
          const std::optional<Scalar>& last) {
  using Z = Complex<double>;
  const int64 count = result.numel();
  for_each<kNumeric>(count, result,
                     Ramp{result.data(), count, last && count > 1 ? count / 2 : count,
                          first.is_integral() && step.is_integral() && !last, first.as<int64>(),
                          step.as<int64>(), first.as<Z>(), step.as<Z>(), last.value_or(0).as<Z>()});
}

}  // namespace tt::cuda
