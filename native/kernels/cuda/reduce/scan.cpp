#include "kernels/cuda/reduce/scan.h"

#include "kernels/cuda/addressing.h"
#include "kernels/cuda/reduce/device/scan.h"
#include "kernels/cuda/runtime/bounds.h"
#include "kernels/cuda/runtime/launch.h"

namespace tt::cuda {
namespace {

constexpr int64 kChunk = 32;

Rows walked(const Tensor& tensor, int64 dim, bool reverse, int64 skipped = 0) {
  Rows rows = rows_of(tensor, dim);
  if (reverse) {
    rows.starts.data += (tensor.size(dim) - 1 + skipped) * rows.step;
    rows.step = -rows.step;
  }
  return rows;
}

template <DTypes kDTypes, class Rule>
void scan_rows(Scan<Rule> job, int64 rows, Target target) {
  const bool in_one_go = job.length <= 2 * kChunk || rows >= thread_capacity(target.device) / 4;
  job.chunk = in_one_go ? job.length : kChunk;
  job.chunks = divisor_of(ceil_div(job.length, job.chunk));
  const int64 count = rows * job.chunks.value;
  Ref<Storage> totals;
  if (!in_one_go) {
    totals = Storage::allocate(target.device, count * kLargestRunningTotal);
    job.totals = totals->data;
    job.finds_totals = true;
    for_each<kDTypes>(count, target, job);
    job.finds_totals = false;
    scan_rows<kDTypes>(
        Scan<Rule>{.rule = job.rule, .length = job.chunks.value, .states = totals->data}, rows,
        target);
  }
  for_each<kDTypes>(count, target, job);
}

template <DTypes kDTypes, class Rule>
void scan(const Tensor& result, const Tensor& input, int64 dim, bool reverse, const Rule& rule) {
  if (input.numel() == 0) return;
  scan_rows<kDTypes>(Scan<Rule>{rule, walked(result, dim, reverse), walked(input, dim, reverse),
                                int(result.item_size()), input.size(dim)},
                     input.numel() / input.size(dim), input);
}

}  // namespace

void running_sum(const Tensor& result, const Tensor& input, int64 dim, bool reverse) {
  scan<kAll>(result, input, dim, reverse, RunningSum{});
}

void running_product(const Tensor& result, const Tensor& input, int64 dim) {
  scan<kAll>(result, input, dim, false, RunningProduct{});
}

void running_log_sum_exp(const Tensor& result, const Tensor& input, int64 dim) {
  scan<kInexact>(result, input, dim, false, RunningLogSumExp{});
}

void running_extreme_position(const Tensor& result, const Tensor& input, int64 dim, bool largest) {
  scan<kOrdered>(result, input, dim, false, RunningExtremePosition{largest});
  remember_positions(result, input.size(dim));
}

void recurrence(const Tensor& result, const Tensor& terms, const Tensor& factors, int64 dim,
                bool reverse) {
  scan<kInexact>(result, terms, dim, reverse, Recurrence{{}, walked(factors, dim, reverse, 1)});
}

}  // namespace tt::cuda
