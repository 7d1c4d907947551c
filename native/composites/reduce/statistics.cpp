#include "composites/reduce/statistics.h"

#include "composites/operators.h"
#include "composites/reduce/reduce.h"
#include "composites/values.h"
#include "generated/creation/convert.h"
#include "generated/creation/ranges.h"
#include "generated/reduce/reduce.h"
#include "generated/reduce/scan.h"
#include "generated/reduce/statistics.h"
#include "rules/reduce/statistics.h"

namespace tt::ops {
namespace {

Tensor counts_in(const Tensor& input, const Tensor& edges, const Tensor& weight, bool evenly) {
  const Tensor bins = find_bins(input, edges, evenly);
  return to(count_bins(bins, weight, edges.numel() - 1), input.dtype());
}

}  // namespace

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
