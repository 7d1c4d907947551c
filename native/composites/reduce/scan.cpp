#include "composites/reduce/scan.h"

#include "composites/operators.h"
#include "composites/pointwise/pointwise.h"
#include "composites/reduce/reduce.h"
#include "composites/shape/view.h"
#include "composites/values.h"
#include "core/modes.h"
#include "generated/creation/convert.h"
#include "generated/creation/creation.h"
#include "generated/pointwise/arithmetic.h"
#include "generated/pointwise/compare.h"
#include "generated/pointwise/complex_parts.h"
#include "generated/pointwise/exponential.h"
#include "generated/pointwise/rounding.h"
#include "generated/reduce/reduce.h"
#include "generated/reduce/scan.h"
#include "generated/shape/join.h"
#include "generated/shape/reshape.h"
#include "generated/shape/view.h"
#include "rules/reduce/reduce.h"

namespace tt::ops {
namespace {

Tensor but_last(const Tensor& input, int64 dim) {
  return input.size(dim) ? narrow(input, dim, 0, input.size(dim) - 1) : input;
}

Tensor but_first(const Tensor& input, int64 dim) {
  return input.size(dim) ? narrow(input, dim, 1, input.size(dim) - 1) : input;
}

// The element before each; `first` stands before the first.
Tensor predecessors(const Tensor& input, int64 dim, int first) {
  if (input.size(dim) <= 1) return full_like(input, first);
  return cat({full_like(narrow(input, dim, 0, 1), first), but_last(input, dim)}, dim);
}

bool is_moderate(const Tensor& sizes) {
  return value_of(amin(sizes)).as<double>() > 1e-30 && value_of(amax(sizes)).as<double>() < 1e30;
}

}  // namespace

Results recurrence_gradients(const Tensor& grad, const Tensor& result, const Tensor& factors,
                             int64 dim, bool reverse) {
  const Tensor of_terms = recurrence(grad, conj_physical(factors), dim, !reverse);
  return {of_terms, reverse ? predecessors(of_terms, dim, 0) * conj_physical(result)
                            : of_terms * conj_physical(predecessors(result, dim, 0))};
}

Tensor running_product_gradient(const Tensor& grad, const Tensor& input, const Tensor& result,
                                int64 dim) {
  const Tensor after = recurrence(widened(grad), conj_physical(widened(input)), dim, true);
  return conj_physical(predecessors(widened(result), dim, 1)) * after;
}

// A product is the last running product of the reduced elements, laid in a row.
Tensor product_gradient(const Tensor& grad, const Tensor& input, const MaybeDims& dims) {
  if (input.numel() == 0) return Tensor();
  if (!modes.grad_enabled && input.device() == Device::Cpu) {
    // Dividing is quicker, and right unless a product is zero, subnormal or not finite.
    const Tensor x = widened(input), products = prod(x, dims, true);
    if (is_moderate(abs(products))) {
      return widened(unreduced(grad, input.shape(), dims)) * conj_physical(products / x);
    }
    // Long products of ordinary floats are still right in double, and the root of one fits float32
    // wherever the gradient does.
    if (x.dtype() == DType::Float32 && is_moderate(abs(x))) {
      const Tensor wide = prod(to(x, DType::Float64), dims, true);
      if (!value_of(any(isnan(wide))).as<bool>()) {
        const Tensor root = to(sqrt(abs(wide)), x.dtype());
        const Tensor signed_root = copysign(root, to(wide, x.dtype()));
        return mul_(mul_(root / x, signed_root), widened(unreduced(grad, input.shape(), dims)));
      }
    }
  }
  const Ints last = rules::reduced_dims(input.rank(), dims);
  Ints order;
  for (int dim = 0; dim < input.rank(); ++dim) {
    if (!last.contains(dim)) order.push_back(dim);
  }
  order.append(last.begin(), last.end());
  const Tensor arranged = permute(widened(input), order);
  const Tensor rows = reshape(arranged, {grad.numel(), -1});
  const Tensor at_ends = cat({zeros_like(but_last(rows, 1)), reshape(widened(grad), {-1, 1})}, 1);
  const Tensor of_rows = running_product_gradient(at_ends, rows, cumprod(rows, 1), 1);
  return permute(reshape(of_rows, arranged.sizes()), inverse_permutation(order));
}

Tensor running_log_sum_exp_gradient(const Tensor& grad, const Tensor& input, const Tensor& result,
                                    int64 dim) {
  // In double, since the rounding of the factors adds up along the row.
  const DType wide = kComplex.may_be(input.dtype()) ? DType::Complex128 : DType::Float64;
  const Tensor x = to(input, wide);
  const Tensor y = kHalf.may_be(input.dtype()) ? logcumsumexp(x, dim) : to(result, wide);
  const Tensor decay = conj_physical(exp(predecessors(y, dim, 0) - y));
  return conj_physical(exp(x - y)) * recurrence(to(grad, wide), decay, dim, true);
}

Tensor differences(const Tensor& input, int64 times, int64 dim, const Tensor& prepend,
                   const Tensor& append) {
  if (times == 0) return clone(input);
  Tensors parts;
  for (const Tensor& part : {prepend, input, append}) {
    if (part) parts.push_back(part);
  }
  Tensor result = parts.size() > 1 ? cat(parts, dim) : input;
  do {
    const Tensor later = but_first(result, dim), earlier = but_last(result, dim);
    result = input.dtype() == DType::Bool ? ne(later, earlier) : later - earlier;
  } while (--times > 0 && result.numel() > 0);
  if (times == 0) return result;
  return narrow(result, dim, 0, result.size(dim) > times ? result.size(dim) - times : 0);
}

}  // namespace tt::ops
