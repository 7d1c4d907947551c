#include "composites/index/scatter_reduce.h"

#include <limits>

#include "composites/index/index.h"
#include "composites/operators.h"
#include "composites/pointwise/pointwise.h"
#include "generated/creation/convert.h"
#include "generated/creation/creation.h"
#include "generated/creation/ranges.h"
#include "generated/index/index.h"
#include "generated/pointwise/arithmetic.h"
#include "generated/pointwise/choose.h"
#include "generated/pointwise/compare.h"
#include "generated/pointwise/rounding.h"
#include "generated/shape/reshape.h"
#include "generated/shape/view.h"
#include "generated/sort/sort.h"

namespace tt::ops {
namespace {

// What every value is at least as large as, or as small as.
Scalar bound_of(DType dtype, bool lowest) {
  if (kFloating.may_be(dtype)) return lowest ? -__builtin_inf() : __builtin_inf();
  return visit<kIntegral>(dtype, [&]<class T>() {
    return Scalar(int64(lowest ? std::numeric_limits<T>::min() : std::numeric_limits<T>::max()));
  });
}

void require_reducible(DType dtype, const std::string& reduce) {
  require(dtype != DType::Bool || reduce != "mean", ErrorKind::DType,
          "bools have no mean; cast them with .float()");
  require(!kComplex.may_be(dtype) || (reduce != "amax" && reduce != "amin"), ErrorKind::DType,
          "complex numbers have no ", reduce);
}

bool adds(const std::string& reduce) { return reduce == "sum" || reduce == "add"; }
bool multiplies(const std::string& reduce) { return reduce == "prod" || reduce == "multiply"; }

// What leaves every value as it is when reduced with it.
Scalar identity_of(const std::string& reduce, DType dtype) {
  if (reduce == "amax" || reduce == "amin") return bound_of(dtype, reduce == "amax");
  return multiplies(reduce);
}

Tensor source_of(const Operand& given, const Tensor& input, const Tensor& index) {
  return given.is_tensor() ? given.tensor() : expand(as_tensor_like(given, input), index.sizes());
}

Tensor scattered_mean(const Tensor& start, int64 dim, const Tensor& index, const Tensor& src,
                      bool include_self) {
  const DType dtype = start.dtype(), wide = computed_dtype(dtype);
  const Tensor sums = scatter_add(to(start, wide), dim, index, to(src, wide));
  const Tensor counts = constant(
      {.device = start.device(), .dtype = DType::Int64, .shape = start.shape()}, include_self);
  scatter_add_(counts, dim, index, expand(as_tensor_like(1, counts), index.sizes()));
  clamp_min_(counts, 1);
  if (kInteger.may_be(dtype)) return to(floor_divide(to(sums, DType::Int64), counts), dtype);
  return to(sums / to(counts, wide), dtype);
}

// Takes the means in a vector of only the elements that are written, and puts those in `input`.
void scatter_few_means(const Tensor& input, int64 dim, const Tensor& index, const Tensor& src,
                       bool include_self) {
  const Tensor old = flatten(gather(input, dim, index));
  Ints sizes = index.rank() ? index.sizes() : Ints{1};
  const int64 rows = index.numel() / std::exchange(sizes[dim], 1);
  const Tensor row = reshape(arange(rows, {}, {}, {}, index.device()), sizes);
  const Tensor keys = flatten(add(row, to(index, DType::Int64), rows));
  const Tensor slots = search_sorted(msort(keys), keys, false);
  const Tensor means =
      scattered_and_reduced(scatter(old, 0, slots, old), 0, slots,
                            flatten(scattered_part(src, index)), "mean", include_self);
  scatter_(input, dim, index, reshape(gather(means, 0, slots), index.sizes()));
}

}  // namespace

Tensor scattered_and_reduced(const Tensor& input, int64 dim, const Tensor& index,
                             const Operand& given, const std::string& reduce, bool include_self) {
  require_reducible(input.dtype(), reduce);
  const Tensor src = source_of(given, input, index);
  const Tensor start =
      include_self ? input : scatter_value(input, dim, index, identity_of(reduce, input.dtype()));
  if (adds(reduce)) return scatter_add(start, dim, index, src);
  if (multiplies(reduce)) return scatter_product(start, dim, index, src);
  if (reduce == "mean") return scattered_mean(start, dim, index, src, include_self);
  return scatter_extreme(start, dim, index, src, reduce == "amax");
}

void scatter_and_reduce(const Tensor& input, int64 dim, const Tensor& index, const Operand& given,
                        const std::string& reduce, bool include_self) {
  require_reducible(input.dtype(), reduce);
  if (index.numel() == 0 || input.device() == Device::Meta) return;
  const Tensor src = source_of(given, input, index);
  if (reduce == "mean") {
    // Sorting an index costs about as much as passing over this many elements.
    constexpr int64 kSortingCost = 16;
    if (index.numel() < input.numel() / kSortingCost) {
      return scatter_few_means(input, dim, index, src, include_self);
    }
    copy_(input, scattered_and_reduced(input, dim, index, src, reduce, include_self));
    return;
  }
  if (!include_self) scatter_value_(input, dim, index, identity_of(reduce, input.dtype()));
  if (adds(reduce)) {
    scatter_add_(input, dim, index, src);
  } else if (multiplies(reduce)) {
    scatter_product_(input, dim, index, src);
  } else {
    scatter_extreme_(input, dim, index, src, reduce == "amax");
  }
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
