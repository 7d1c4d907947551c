#include "composites/reduce/reduce.h"

#include <cmath>

#include "composites/creation/convert.h"
#include "composites/operators.h"
#include "composites/shape/view.h"
#include "generated/creation/convert.h"
#include "generated/pointwise/choose.h"
#include "generated/pointwise/compare.h"
#include "generated/pointwise/exponential.h"
#include "generated/reduce/reduce.h"
#include "generated/shape/reshape.h"
#include "rules/dtypes.h"
#include "rules/reduce/reduce.h"

namespace tt::ops {

Tensor unreduced(const Tensor& reduction, const Shape& input, const MaybeDims& dims) {
  if (reduction.rank() == 0 || reduction.rank() == input.size()) return reduction;
  return reshape_like(reduction, rules::reduced(input, dims, true));
}

Tensor widened(const Tensor& input) {
  return kHalf.may_be(input.dtype()) ? to(input, DType::Float32) : input;
}

Tensor mean_without_nan(const Tensor& input, const MaybeDims& dims, bool keepdim) {
  Tensor values = widened(input);
  const Tensor count = to(sum(eq(input, input), dims, keepdim), values.dtype());
  // As in PyTorch, the mean of nothing has a gradient of NaN too.
  if (values.requires_grad()) values = values * unreduced(count / count, input.shape(), dims);
  const Tensor total = nansum(values, dims, keepdim);
  if (input.device() == Device::Cpu && item(all(isfinite(total))).as<bool>()) {
    return to(total / count, input.dtype());
  }
  // Only the sum may have overflowed. A power of two rounds nothing, and keeps it in range.
  const double scale = std::ldexp(1, -std::ilogb(double(input.numel()) + 1) - 1);
  const Tensor rescaled = nansum(values * scale, dims, keepdim) / (count * scale);
  return to(where(isfinite(total), total / count, rescaled), input.dtype());
}

Tensor any_logsumexp(const Tensor& input, const Ints& dims, bool keepdim) {
  if (kFloating.may_be(input.dtype())) return real_logsumexp(input, dims, keepdim);
  // The sum of the magnitudes bounds the real parts closely enough to prevent overflow.
  const Tensor parts = to(input.without_history(), rules::real_of(input.dtype()).value());
  const Tensor bound = real_logsumexp(parts, dims, keepdim);
  const Tensor shift = to(where(isfinite(bound), bound, 0), input.dtype());
  return log(sum(exp(input - unreduced(shift, input.shape(), dims)), dims, keepdim)) + shift;
}

Tensor index_of_extreme(const Tensor& input, std::optional<int64> dim, bool keepdim, bool largest) {
  if (dim) return extreme_position(input, *dim, keepdim, largest);
  const Tensor index = extreme_position(reshape(input, {-1}), 0, false, largest);
  return keepdim ? reshape(index, Ints(input.rank(), 1)) : index;
}

Tensor shared_among_ties(const Tensor& grad, const Tensor& input, const Tensor& chosen,
                         const MaybeDims& dims) {
  const Tensor ties = ties_with(input, unreduced(chosen, input.shape(), dims));
  const Tensor whole = widened(unreduced(grad, input.shape(), dims));
  return where(ties, whole / to(sum(ties, dims, true), whole.dtype()), 0);
}

}  // namespace tt::ops
