#include "composites/scatter_reduce.h"

#include <limits>

#include "composites/index.h"
#include "composites/operators.h"
#include "composites/pointwise.h"
#include "generated/arithmetic.h"
#include "generated/choose.h"
#include "generated/compare.h"
#include "generated/convert.h"
#include "generated/creation.h"
#include "generated/index.h"
#include "generated/rounding.h"
#include "generated/view.h"

namespace tt::ops {
namespace {

// What every value is at least as large as, or as small as.
Scalar bound_of(DType dtype, bool lowest) {
  if (kFloating.may_be(dtype)) return lowest ? -__builtin_inf() : __builtin_inf();
  return visit<kIntegral>(dtype, [&]<class T>() {
    return Scalar(int64(lowest ? std::numeric_limits<T>::min() : std::numeric_limits<T>::max()));
  });
}

Tensor scattered_mean(const Tensor& start, int64 dim, const Tensor& index, const Tensor& src,
                      bool include_self) {
  const DType dtype = start.dtype(), wide = computed_dtype(dtype);
  require(dtype != DType::Bool, ErrorKind::DType, "bools have no mean; cast them with .float()");
  const Tensor sums = scatter_add(to(start, wide), dim, index, to(src, wide));
  const Tensor counts = constant(
      {.device = start.device(), .dtype = DType::Int64, .shape = start.shape()}, include_self);
  scatter_add_(counts, dim, index, expand(as_tensor_like(1, counts), index.sizes()));
  clamp_min_(counts, 1);
  if (kInteger.may_be(dtype)) return to(floor_divide(to(sums, DType::Int64), counts), dtype);
  return to(sums / to(counts, wide), dtype);
}

}  // namespace

Tensor scattered_and_reduced(const Tensor& input, int64 dim, const Tensor& index,
                             const Operand& given, const std::string& reduce, bool include_self) {
  const Tensor src =
      given.is_tensor() ? given.tensor() : expand(as_tensor_like(given, input), index.sizes());
  const auto starting_from = [&](const Scalar& identity) {
    return include_self ? input : scatter_value(input, dim, index, identity);
  };
  if (reduce == "sum" || reduce == "add") return scatter_add(starting_from(false), dim, index, src);
  if (reduce == "mean") return scattered_mean(starting_from(false), dim, index, src, include_self);
  if (reduce == "prod" || reduce == "multiply") {
    return scatter_product(starting_from(true), dim, index, src);
  }
  require(!kComplex.may_be(input.dtype()), ErrorKind::DType, "complex numbers have no ", reduce);
  const bool largest = reduce == "amax";
  return scatter_extreme(starting_from(bound_of(input.dtype(), largest)), dim, index, src, largest);
}

Results scatter_product_gradients(const Tensor& grad, const Tensor& input, int64 dim,
                                  const Tensor& index, const Tensor& src, const Tensor& result) {
  const Tensor of_input = times_conj(grad, scatter_product(ones_like(input), dim, index, src));
  if (index.numel() == 0) return {of_input, zeros_like(src)};
  const Tensor factors = scattered_part(src, index);
  const auto total = [&](const Tensor& parts) {
    return gather(scatter_add(zeros_like(input), dim, index, parts), dim, index);
  };
  const Tensor is_zero = eq(factors, 0), nonzero = masked_fill(factors, is_zero, 1);
  const Tensor zero_count = total(to(is_zero, src.dtype()));
  // Beside one other zero the gradient is 0, but its own derivative is not.
  const Tensor zeros = where(is_zero, factors, 0);
  const Tensor other_zeros =
      where(eq(zero_count, 1), 1, where(eq(zero_count, 2), total(zeros) - zeros, 0));
  const Tensor others =
      where(is_zero, gather(scatter_product(input, dim, index, nonzero), dim, index) * other_zeros,
            gather(result, dim, index) / nonzero);
  return {of_input, padded_to_source(times_conj(gather(grad, dim, index), others), src.type())};
}

Results scatter_extreme_gradients(const Tensor& grad, const Tensor& input, int64 dim,
                                  const Tensor& index, const Tensor& src, const Tensor& result) {
  if (index.numel() == 0) return {grad, zeros_like(src)};
  const Tensor input_wins = to(eq(input, result), grad.dtype());
  const Tensor src_wins =
      to(eq(scattered_part(src, index), gather(result, dim, index)), grad.dtype());
  const Tensor share = grad / scatter_add(input_wins, dim, index, src_wins);
  return {share * input_wins, padded_to_source(gather(share, dim, index) * src_wins, src.type())};
}

}  // namespace tt::ops
