#include "kernels/cuda/norm/normalise.h"

#include "kernels/cuda/addressing.h"
#include "kernels/cuda/copy.h"
#include "kernels/cuda/norm/device/normalise.h"
#include "kernels/cuda/reduce/reduce.h"
#include "kernels/cuda/runtime/launch.h"

namespace tt::cuda {

void normalise_rows(const Tensor& result, const Tensor& input, const Tensor& weight,
                    const Tensor& bias, double eps, bool centered) {
  const Tensor scales = packed(weight, input.dtype()), shifts = packed(bias, input.dtype());
  const RowNormalisation how{rows_of(input, -1), elements_of(scales), input.size(-1), eps,
                             centered};
  for_teams<kFloating>(teams_along(result, -1), input,
                       NormaliseRows{rows_of(result, -1), how, elements_of(shifts)});
}

void normalise_rows_backward(const Tensor& of_input, const Tensor& of_weight, const Tensor& of_bias,
                             const Tensor& grad, const Tensor& input, const Tensor& weight,
                             double eps, bool centered) {
  const Tensor scales = packed(weight, input.dtype());
  const RowNormalisation how{rows_of(input, -1), elements_of(scales), input.size(-1), eps,
                             centered};
  const Tensor terms = Tensor::empty(input.shape(), computed_dtype(input.dtype()), input.device());
  for_teams<kFloating>(
      teams_along(of_input, -1), input,
      NormaliseRowsBackward{rows_of(of_input, -1), rows_of(grad, -1), rows_of(terms, -1), how});
  Ints rows;
  for (int dim = 0; dim + 1 < input.rank(); ++dim) rows.push_back(dim);
  const WorkingResult weights(of_weight, terms.dtype());
  sum(weights.tensor, terms, rows);
  weights.finish();
  sum(of_bias, grad, rows);
}

}  // namespace tt::cuda
