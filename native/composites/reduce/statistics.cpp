#include "composites/reduce/statistics.h"

#include "composites/creation/convert.h"
#include "composites/operators.h"
#include "composites/pointwise/pointwise.h"
#include "composites/reduce/reduce.h"
#include "composites/shape/view.h"
#include "composites/values.h"
#include "generated/creation/convert.h"
#include "generated/creation/creation.h"
#include "generated/creation/ranges.h"
#include "generated/gemm/matmul.h"
#include "generated/index/index.h"
#include "generated/pointwise/arithmetic.h"
#include "generated/pointwise/choose.h"
#include "generated/pointwise/compare.h"
#include "generated/pointwise/complex_parts.h"
#include "generated/pointwise/exponential.h"
#include "generated/pointwise/rounding.h"
#include "generated/reduce/reduce.h"
#include "generated/reduce/scan.h"
#include "generated/reduce/statistics.h"
#include "generated/shape/diagonals.h"
#include "generated/shape/reshape.h"
#include "generated/shape/view.h"
#include "generated/sort/sort.h"
#include "rules/dtypes.h"
#include "rules/reduce/statistics.h"

namespace tt::ops {
namespace {

Tensor counts_in(const Tensor& input, const Tensor& edges, const Tensor& weight, bool evenly) {
  const Tensor bins = find_bins(input, edges, evenly);
  return to(count_bins(bins, weight, edges.numel() - 1), input.dtype());
}

// The place of each quantile in each sorted row, as a fractional index.
Tensor quantile_ranks(const Tensor& rows, const Tensor& q, bool skip_nan) {
  const int64 length = rows.size(-1);
  // Past 2^24, float32 skips some integers.
  const Tensor shares = length > 1 << 24 ? to(q, DType::Float64) : widened(q);
  const Tensor numbers = sum(eq(rows, rows), Ints{-1}, true);
  if (skip_nan) return shares * to(clamp(numbers - 1, 0), shares.dtype());
  return where(eq(numbers, length), shares * (length - 1), length - 1);
}

// Each row times a power of two, which rounds nothing and keeps the squares in range.
Tensor with_rows_near_one(const Tensor& rows) {
  if (rows.numel() == 0 || rows.rank() == 0) return rows;
  const double bound = rules::real_of(rows.dtype()).must_be(DType::Float64) ? 1000 : 120;
  const Tensor largest = amax(abs(rows.without_history()), Ints{-1}, true);
  return rows * to(exp2(-clamp(floor(log2(largest)), -bound, bound)), rows.dtype());
}

}  // namespace

Tensor covariance(const Tensor& input, int64 correction, const Tensor& frequencies,
                  const Tensor& importances) {
  Tensor x = widened(input.rank() == 2 ? input : reshape(input, {1, input.numel()}));
  // The degrees of freedom are a difference of sums of weights, which may nearly cancel.
  if (importances) x = to(x, kComplex.may_be(x.dtype()) ? DType::Complex128 : DType::Float64);
  const DType real = rules::real_of(x.dtype()).value();
  Tensor weights;
  for (const auto& [given, what] :
       {std::pair(frequencies, "fweights"), {importances, "aweights"}}) {
    if (!given) continue;
    require_within(given, 0, std::nullopt, what);
    weights = weights ? weights * to(given, real) : to(given, real);
  }
  Tensor centered, weighted, freedom;
  if (weights) {
    const Tensor total = sum(weights), w = to(weights, x.dtype());
    require(x.device() == Device::Meta || !value_of(total).is(0), ErrorKind::Value,
            "the weights sum to zero");
    centered = x - sum(x * w, Ints{1}, true) / to(total, x.dtype());
    weighted = centered * w;
    const Operand lost = importances
                             ? Operand(sum(weights * to(importances, real)) / total * correction)
                             : Operand(correction);
    freedom = total - lost;
  } else {
    weighted = centered = x - mean(x, Ints{1}, true);
    freedom = constant({.device = x.device(), .dtype = real}, x.size(1) - correction);
  }
  const Tensor products = matmul(centered, t(conj_physical(weighted)));
  return to(squeeze(products / to(clamp(freedom, 0), x.dtype())), input.dtype());
}

Tensor correlation(const Tensor& input) {
  const Tensor covariances = covariance(with_rows_near_one(widened(input)), 1, Tensor(), Tensor());
  if (covariances.rank() == 0) return to(covariances / covariances, input.dtype());
  const Tensor deviations = sqrt(diagonal(covariances));
  const Tensor result = covariances / unsqueeze(deviations, 1) / deviations;
  // Rounding may carry a value just past 1.
  if (kComplex.may_be(input.dtype()))
    return complex(clamp(real_component(result), -1, 1), clamp(imag_component(result), -1, 1));
  return to(clamp(result, -1, 1), input.dtype());
}

Tensor quantiles_of(const Tensor& input, const Tensor& q, std::optional<int64> dim, bool keepdim,
                    const std::string& interpolation, bool skip_nan) {
  require_within(q, 0, 1, "q");
  const bool flat = !dim || input.rank() == 0;
  const Tensor rows = flat ? reshape(input, {-1}) : movedim(input, Ints{*dim}, Ints{-1});
  const Tensor order = argsort(rows), ranks = quantile_ranks(rows, reshape(q, {-1}), skip_nan);
  const auto value_at = [&](const Tensor& rank) {
    return gather(rows, -1, gather(order, -1, to(rank, DType::Int64)));
  };
  Tensor values;
  if (interpolation == "linear" || interpolation == "midpoint") {
    const Tensor below = floor(ranks), low = widened(value_at(below));
    const Tensor part = interpolation == "linear" ? ranks - below : full_like(ranks, 0.5);
    values = to(lerp(low, widened(value_at(ceil(ranks))), to(part, low.dtype())), input.dtype());
  } else {
    values = value_at(interpolation == "lower"    ? floor(ranks)
                      : interpolation == "higher" ? ceil(ranks)
                                                  : round(ranks));
  }
  const Shape shape = rules::quantile_shape(input.shape(), q.shape(), dim, keepdim);
  return reshape_like(contiguous(movedim(values, Ints{-1}, Ints{0})), shape);
}

Tensor occurrences(const Tensor& input, const Tensor& weights, int64 least_length) {
  require_within(input, 0, std::nullopt, "input");
  const int64 largest = input.numel() ? value_of(amax(input)).as<int64>() : -1;
  require(largest < -Size::kLowest, ErrorKind::Value, "cannot have a bin for each number up to ",
          largest);
  const Tensor amounts =
      weights ? to(weights, rules::weighted_count_dtype(weights.dtype()).value()) : weights;
  return count_bins(to(input, DType::Int64), amounts,
                    largest < least_length ? least_length : largest + 1);
}

Tensor even_edges(const Tensor& input, int64 bins, const std::optional<Floats>& range,
                  double margin) {
  double low = 0, high = 1;
  if (range) {
    require(range->size() == 2, ErrorKind::Value, "'range' must hold 2 numbers, not ",
            range->size());
    low = (*range)[0], high = (*range)[1];
  } else if (input.numel() > 0 && input.device() != Device::Meta) {
    low = value_of(amin(input)).as<double>(), high = value_of(amax(input)).as<double>();
  }
  require(__builtin_isfinite(low) && __builtin_isfinite(high) && low <= high, ErrorKind::Value,
          "the range must be finite and rising, but is from ", low, " to ", high);
  if (low == high) low -= margin, high += margin;
  return linspace(low, high, bins + 1, std::nullopt, input.dtype(), std::nullopt, input.device());
}

Tensor even_bin_counts(const Tensor& input, int64 bins, double low, double high) {
  const auto range = low == high ? std::nullopt : std::optional(Floats{low, high});
  const Tensor x = widened(input);
  return to(counts_in(x, even_edges(x, bins, range, 1), Tensor(), true), input.dtype());
}

Results histogram_between(const Tensor& input, const Tensor& edges, const Tensor& weight,
                          bool density) {
  const Tensor widths = diff(edges);
  require(input.device() == Device::Meta || value_of(amin(widths)).as<double>() >= 0,
          ErrorKind::Value, "the edges in 'bins' must rise");
  const Tensor counts = counts_in(input, edges, weight, false);
  return {density ? counts / sum(counts) / widths : counts, edges};
}

}  // namespace tt::ops
