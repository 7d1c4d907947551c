#include "kernels/cuda/creation/arange.h"

#include <algorithm>

#include "kernels/cuda/creation/device/arange.h"
#include "kernels/cuda/runtime/bounds.h"
#include "kernels/cuda/runtime/launch.h"

namespace tt::cuda {

void fill_arange(const Tensor& result, const Scalar& first, const Scalar& step,
                 const std::optional<Scalar>& last) {
  using Z = Complex<double>;
  const int64 count = result.numel();
  const bool is_exact = first.is_integral() && step.is_integral() && !last;
  for_each<kNumeric>(count, result,
                     Arange{result.data(), count, last && count > 1 ? count / 2 : count, is_exact,
                            first.as<int64>(), step.as<int64>(), first.as<Z>(), step.as<Z>(),
                            last.value_or(0).as<Z>()});
  if (is_exact && result.dtype() == DType::Int64 && count > 0) {
    const int64 start = first.as<int64>(), end = start + step.as<int64>() * (count - 1);
    remember(result, Bounds(result, std::min(start, end), std::max(start, end)));
  }
}

}  // namespace tt::cuda
