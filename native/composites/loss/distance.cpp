#include "composites/loss/distance.h"

#include <cmath>

#include "composites/creation/convert.h"
#include "composites/operators.h"
#include "composites/reduce/reduce.h"
#include "core/modes.h"
#include "generated/creation/convert.h"
#include "generated/creation/creation.h"
#include "generated/gemm/matmul.h"
#include "generated/index/masks.h"
#include "generated/loss/distance.h"
#include "generated/pointwise/arithmetic.h"
#include "generated/pointwise/choose.h"
#include "generated/pointwise/compare.h"
#include "generated/pointwise/exponential.h"
#include "generated/pointwise/rounding.h"
#include "generated/reduce/reduce.h"
#include "generated/shape/diagonals.h"
#include "generated/shape/reshape.h"
#include "generated/shape/view.h"

namespace tt::ops {
namespace {

bool by_matmul(const Tensor& x1, const Tensor& x2, double p, const std::string& mode) {
  if (p != 2 || mode == "donot_use_mm_for_euclid_dist") return false;
  return mode == "use_mm_for_euclid_dist" || x1.size(-2) > 25 || x2.size(-2) > 25;
}

// Whether points with these squared lengths can be multiplied without overflow or underflow.
bool squares_in_range(const Tensor& first, const Tensor& second) {
  if (first.numel() == 0 || second.numel() == 0 || first.device() == Device::Meta) return true;
  const double largest = item(amax(first) + amax(second)).as<double>();
  const double bound = first.dtype() == DType::Float32 ? 0x1p80 : 0x1p900;
  return largest < bound && largest > 1 / bound;
}

Tensor with_batch_of(const Shape& result, const Tensor& points) {
  Ints sizes = sizes_of(result);
  sizes[sizes.size() - 2] = points.size(-2);
  sizes.back() = points.size(-1);
  return expand(points, sizes);
}

// Of operations that can be differentiated again, at the cost of holding every difference.
Tensor spelled_out_gradient(const Tensor& grad, const Tensor& result, const Tensor& x1,
                            const Tensor& x2, double p) {
  const Tensor gaps = unsqueeze(x1, -2) - unsqueeze(x2, -3), distances = unsqueeze(result, -1);
  Tensor slopes = sign(gaps);
  if (p == 0) {
    slopes = slopes * 0;
  } else if (std::isinf(p)) {
    slopes = where(eq(abs(gaps), distances), slopes, 0);
  } else if (p == 2) {
    slopes = gaps / where(eq(distances, 0), 1, distances);
  } else if (p != 1) {
    slopes = slopes *
             pow(where(eq(gaps, 0), 1, abs(gaps)) / where(eq(distances, 0), 1, distances), p - 1);
  }
  return sum(slopes * unsqueeze(grad, -1), Ints{-2});
}

Tensor upper_mask(int64 side, Device device) {
  return triu(ones({side, side}, {}, DType::Bool, {}, device), 1);
}

}  // namespace

Tensor pairwise_distances(const Tensor& x1, const Tensor& x2, double p,
                          const std::string& compute_mode, const Shape& result) {
  if (by_matmul(x1, x2, p, compute_mode)) {
    // Checking the range would make the host wait for a GPU, and float64 holds any narrower square.
    const bool unchecked = is_cuda(x1.device()) && x1.dtype() != DType::Float64;
    const DType dtype =
        unchecked && x1.dtype() != DType::Float16 ? DType::Float64 : computed_dtype(x1.dtype());
    const Tensor a = to(x1, dtype), b = to(x2, dtype);
    const Tensor of_a = sum(a * a, Ints{-1}, true), of_b = sum(b * b, Ints{-1}, true);
    if (unchecked || squares_in_range(of_a, of_b)) {
      const Tensor squares = add_(matmul_add(a * -2, mT(b), mT(of_b)), of_a);
      return to(sqrt_(clamp_min_(squares, 0)), x1.dtype());
    }
  }
  return distances(with_batch_of(result, x1), with_batch_of(result, x2), p);
}

Tensor distances_within(const Tensor& input, double p) {
  const Tensor all = distances(input, input, p);
  if (!is_cuda(input.device())) return above_diagonal(all);
  return masked_select(all, upper_mask(all.size(0), all.device()));
}

Tensor distances_within_gradient(const Tensor& grad, const Tensor& result, const Tensor& input,
                                 double p) {
  const int64 side = input.size(0);
  const auto symmetric = [&](const Tensor& pairs) {
    const Tensor upper = is_cuda(pairs.device())
                             ? masked_scatter(new_zeros(pairs, {side, side}),
                                              upper_mask(side, pairs.device()), pairs)
                             : placed_above_diagonal(pairs, side);
    return upper + mT(upper);
  };
  return pairwise_gradient(symmetric(grad), symmetric(result), input, input, p,
                           "donot_use_mm_for_euclid_dist");
}

Tensor pairwise_gradient(const Tensor& grad, const Tensor& result, const Tensor& x1,
                         const Tensor& x2, double p, const std::string& compute_mode) {
  if (by_matmul(x1, x2, p, compute_mode)) {
    const Tensor ratio = widened(grad) / where(eq(result, 0), HUGE_VAL, widened(result));
    return widened(x1) * sum(ratio, Ints{-1}, true) - matmul(ratio, widened(x2));
  }
  if (modes.grad_enabled) return spelled_out_gradient(grad, result, x1, x2, p);
  return distances_gradient(grad, result, with_batch_of(result.shape(), x1),
                            with_batch_of(result.shape(), x2), p);
}

}  // namespace tt::ops
