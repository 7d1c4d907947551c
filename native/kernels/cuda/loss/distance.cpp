#include "kernels/cuda/loss/distance.h"

#include "kernels/cuda/addressing.h"
#include "kernels/cuda/loss/device/distance.h"
#include "kernels/cuda/runtime/launch.h"

namespace tt::cuda {
namespace {

// A row of `matrices` along `dim` for each element of `result`, whose last two dims move through
// the matrices by these strides.
Rows rows_for(const Tensor& result, const Tensor& matrices, int dim, int64 down, int64 across) {
  Ints strides = matrices.strides();
  strides[strides.size() - 2] = down;
  strides.back() = across;
  return {elements_as(matrices, result.sizes(), strides),
          matrices.stride(dim) * matrices.item_size()};
}

}  // namespace

void distances(const Tensor& result, const Tensor& x1, const Tensor& x2, double p) {
  for_teams<kFloating>(teams_for(result.device(), result.numel(), x1.size(-1)), result,
                       Distances{result.data(), rows_for(result, x1, -1, x1.stride(-2), 0),
                                 rows_for(result, x2, -1, 0, x2.stride(-2)), x1.size(-1), p});
}

void distances_gradient(const Tensor& result, const Tensor& grad, const Tensor& distances,
                        const Tensor& x1, const Tensor& x2, double p) {
  for_teams<kFloating>(
      teams_for(result.device(), result.numel(), x2.size(-2), false), result,
      DistancesGradient{result.data(), elements_of(x1), rows_for(result, x2, -2, 0, x2.stride(-1)),
                        rows_for(result, grad, -1, grad.stride(-2), 0),
                        rows_for(result, distances, -1, distances.stride(-2), 0), x2.size(-2), p});
}

}  // namespace tt::cuda
