#include "kernels/cuda/reduce/reduce.h"

#include <algorithm>

#include "kernels/cuda/addressing.h"
#include "kernels/cuda/copy.h"
#include "kernels/cuda/reduce/device/reduce.h"
#include "kernels/cuda/runtime/bounds.h"
#include "kernels/cuda/runtime/launch.h"

namespace tt::cuda {
namespace {

// Bounds on how many elements one thread adds in sequence: enough to pay for a second launch, and
// few enough to keep the rounding error small.
constexpr int64 kShortestRun = 32, kLongestRun = 1024;

int64 count_of(const Tensor& input, const Ints& dims) {
  int64 count = 1;
  for (const int64 dim : dims) count *= input.size(dim);
  return count;
}

template <DTypes kDTypes, class Fold>
void reduce(const Tensor& result, const Tensor& input, const Ints& dims, const Fold& fold,
            const Tensor& centers = {}) {
  const int64 results = result.numel(), length = count_of(input, dims);
  if (results == 0) return;
  const Tensor reduced = only_dims(input, dims);
  Reduce<Fold> job{.fold = fold,
                   .starts = elements_of(other_dims(input, dims)),
                   .within = elements_of(only_dims(reduced, dims_by_stride(reduced))),
                   .results = divisor_of(results),
                   .length = length,
                   .piece = length,
                   .result = result.data(),
                   .result_size = int(result.item_size()),
                   .centers = centers ? centers.data() : nullptr};
  const Device device = input.device();
  Teams teams =
      teams_for(device, results, length, steps_adjoin({job.starts, job.within.inner_stride()}));
  const int64 run = length >> teams.lane_bits;
  const int64 to_fill_gpu = 2 * thread_capacity(device) / (results << teams.lane_bits);
  const int64 pieces = std::max(std::min(to_fill_gpu, run / kShortestRun), run / kLongestRun);
  if (pieces <= 1) return for_teams<kDTypes>(teams, input, job);

  job.piece = ceil_div(length, pieces * kBlockSize) * kBlockSize;
  const int64 used = ceil_div(length, job.piece);
  teams.count = results * used;
  const Ref<Storage> totals = Storage::allocate(device, teams.count * kLargestTotal);
  job.totals = totals->data;
  for_teams<kDTypes>(teams, input, job);
  job.length = job.piece = used;
  job.reads_totals = true;
  for_teams<kDTypes>(teams_for(device, results, used, false), input, job);
}

Tensor centers_for(const Tensor& result, const Tensor& input) {
  return Tensor::empty(result.shape(), computed_dtype(input.dtype()), input.device());
}

}  // namespace

void sum(const Tensor& result, const Tensor& input, const Ints& dims) {
  reduce<kAll>(result, input, dims, Sum{});
}

void sum_without_nan(const Tensor& result, const Tensor& input, const Ints& dims) {
  reduce<kAll>(result, input, dims, Sum{.skips_nan = true});
}

void mean(const Tensor& result, const Tensor& input, const Ints& dims) {
  reduce<kInexact>(result, input, dims, CenteredMean{double(count_of(input, dims))});
}

void product(const Tensor& result, const Tensor& input, const Ints& dims) {
  reduce<kAll>(result, input, dims, Multiplying{});
}

void extreme(const Tensor& result, const Tensor& input, const Ints& dims, bool largest) {
  reduce<kOrdered>(result, input, dims, Extreme{.largest = largest});
}

void extreme_position(const Tensor& result, const Tensor& input, int64 dim, bool largest) {
  reduce<kOrdered>(result, input, {dim}, ExtremePosition{largest});
  remember_positions(result, input.size(dim));
}

void truth(const Tensor& result, const Tensor& input, const Ints& dims, bool every) {
  reduce<kAll>(result, input, dims, Truth{.needed = every ? count_of(input, dims) : 1});
}

void nonzero_count(const Tensor& result, const Tensor& input, const Ints& dims) {
  reduce<kAll>(result, input, dims, NonZeroCount{});
}

void log_sum_exp(const Tensor& result, const Tensor& input, const Ints& dims) {
  const Tensor largest = centers_for(result, input);
  extreme(largest, input, dims, true);
  reduce<kFloating>(result, input, dims, LogSumExp{}, largest);
}

void vector_norm(const Tensor& result, const Tensor& input, const Ints& dims, double order) {
  if (order == 2)
    return reduce<kInexact>(result, input, dims, ScaledSquares{.divisor = 1, .root = true});
  if (order == 1 || __builtin_isinf(order)) {
    return reduce<kInexact>(result, input, dims, PlainNorm{order});
  }
  if (order != 0) {
    vector_norm(result, input, dims, order * __builtin_inf());
    const Tensor extremes = centers_for(result, input);
    copy(extremes, result);
    return reduce<kInexact>(result, input, dims, PowerNorm{.order = order}, extremes);
  }
  const WorkingResult counts(result, DType::Int64);
  nonzero_count(counts.tensor, input, dims);
  counts.finish();
}

// As on the CPU, the first element is subtracted before averaging, so that a large offset costs no
// accuracy.
void moments(const Tensor& variance, const Tensor& mean, const Tensor& input, const Ints& dims,
             double correction, bool root) {
  const double count = count_of(input, dims);
  const Tensor firsts = input.numel() ? packed(other_dims(input, dims), mean.dtype()) : Tensor();
  reduce<kInexact>(mean, input, dims, CenteredMean{count}, firsts);
  reduce<kInexact>(
      variance, input, dims,
      ScaledSquares{.divisor = count > 0 ? std::max(count - correction, 0.0) : 0, .root = root},
      mean);
}

void variance(const Tensor& result, const Tensor& input, const Ints& dims, double correction,
              bool root) {
  moments(result, centers_for(result, input), input, dims, correction, root);
}

}  // namespace tt::cuda
