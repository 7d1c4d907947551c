#include "kernels/cuda/attention/attention.h"

#include <algorithm>

#include "kernels/cuda/addressing.h"
#include "kernels/cuda/attention/device/attention.h"
#include "kernels/cuda/copy.h"
#include "kernels/cuda/gemm/matmul.h"
#include "kernels/cuda/runtime/launch.h"

namespace tt::cuda {
namespace {

AttentionDropout dropout_of(int64 seed, double dropout_p) {
  return {uint64(seed), math::attention_threshold(dropout_p), math::attention_boost(dropout_p)};
}

// Views `tensor` as matrices of `rows` x `columns`, broadcast to the batch dims of `like`.
Tensor batched(const Tensor& tensor, const Tensor& like, int64 rows, int64 columns) {
  Ints sizes = like.sizes();
  sizes[sizes.size() - 2] = rows;
  sizes.back() = columns;
  return tensor.restrided(sizes, broadcast_strides(tensor, like.rank()));
}

// A causal block of queries skips the keys after its last one, so more blocks do less work: with
// 8, it is 9/16 of the whole. Fewer queries than this would leave tensor cores idle.
constexpr int64 kCausalBlocks = 8, kLeastCausalBlock = 128;
// Tensor cores are fastest on rows whose length is a multiple of this.
constexpr int64 kAlignedRow = 8;

// Goes through the queries a block at a time. The matrix products read their operands without a
// cast, and accumulate in the dtype of the statistics.
class Blocks {
 public:
  Blocks(const Tensor& statistics, const Tensor& query, const Tensor& key, const Tensor& mask,
         const AttentionDropout& dropout, bool is_causal, double scale)
      : query(batched(query, statistics, query.size(-2), query.size(-1))),
        key(key),
        settings_{.statistics = statistics.data(),
                  .queries = query.size(-2),
                  .keys = key.size(-2),
                  .scale = scale,
                  .is_causal = is_causal,
                  .dropout = dropout} {
    const int64 heads = statistics.numel() / (2 * settings_.queries);
    block_ = std::max<int64>(scratch_elements(query.device()) / heads / settings_.keys, 1);
    if (is_causal) {
      const int64 share = ceil_div(settings_.queries, kCausalBlocks * kAlignedRow) * kAlignedRow;
      block_ = std::min(block_, std::max(share, kLeastCausalBlock));
    }
    if (block_ > kAlignedRow && block_ < settings_.queries) block_ -= block_ % kAlignedRow;
    if (!mask) return;
    mask_ = batched(mask.dtype() == DType::Bool ? mask : in_dtype(mask, statistics.dtype()),
                    statistics, settings_.queries, settings_.keys);
  }

  bool next() {
    settings_.first_query += count_;
    count_ = std::min(block_, settings_.queries - settings_.first_query);
    if (settings_.is_causal)
      settings_.keys = std::min(settings_.first_query + count_, key.size(-2));
    return count_ > 0;
  }
  Tensor queries_of(const Tensor& tensor) const {
    return narrowed(tensor, -2, settings_.first_query, count_);
  }
  Tensor keys_of(const Tensor& tensor) const { return narrowed(tensor, -2, 0, settings_.keys); }

  struct Weighed {
    Tensor weights, slopes;
  };
  // Computes this block's attention weights. Given `gradients`, the gradient of those weights, it
  // also computes `slopes`, the gradient of the scores.
  Weighed weigh(const Tensor& gradients = {}) const {
    const Tensor scores = product_of(queries_of(query), transposed(keys_of(key)));
    const auto room_for = [&](const Tensor& sums) {
      return !sums || sums.dtype() == query.dtype()
                 ? sums
                 : Tensor::empty(sums.shape(), query.dtype(), query.device());
    };
    const Weighed weighed{room_for(scores), room_for(gradients)};
    WeighScores job = settings_;
    job.scores = scores.data();
    job.weights = weighed.weights.data();
    job.block_queries = divisor_of(count_);
    if (gradients) job.gradients = gradients.data(), job.slopes = weighed.slopes.data();
    if (mask_) job.mask = rows_of(queries_of(mask_), -1);
    for_teams<kFloating>(teams_along(scores, -1), query, job);
    return weighed;
  }

  const Tensor query, key;

 private:
  WeighScores settings_;
  Tensor mask_;
  int64 block_, count_ = 0;
};

}  // namespace

void attention(const Tensor& output, const Tensor& statistics, const Tensor& query,
               const Tensor& key, const Tensor& value, const Tensor& mask, int64 seed,
               double dropout_p, bool is_causal, double scale) {
  if (output.numel() == 0 || key.size(-2) == 0) {
    fill(output, 0);
    return fill(statistics, 0);
  }
  const WorkingResult result(output, output.dtype());
  Blocks blocks(statistics, query, key, mask, dropout_of(seed, dropout_p), is_causal, scale);
  while (blocks.next()) {
    matmul(blocks.queries_of(result.tensor), blocks.weigh().weights, blocks.keys_of(value));
  }
  result.finish();
}

void attention_backward(const Tensor& grad_query, const Tensor& grad_key, const Tensor& grad_value,
                        const Tensor& grad, const Tensor& output, const Tensor& statistics,
                        const Tensor& query, const Tensor& key, const Tensor& value,
                        const Tensor& mask, int64 seed, double dropout_p, bool is_causal,
                        double scale) {
  if (output.numel() == 0 || key.size(-2) == 0) {
    for (const Tensor& result : {grad_query, grad_key, grad_value}) fill(result, 0);
    return;
  }
  const DType dtype = statistics.dtype();
  const Tensor known = packed(statistics);
  const WorkingResult by_query(grad_query, grad_query.dtype());
  const WorkingResult by_key(grad_key, dtype), by_value(grad_value, dtype);
  fill(by_key.tensor, 0);
  fill(by_value.tensor, 0);
  Blocks blocks(known, query, key, mask, dropout_of(seed, dropout_p), is_causal, scale);
  while (blocks.next()) {
    const auto add_product = [&](const Tensor& all, const Tensor& left, const Tensor& right) {
      const Tensor sums = blocks.keys_of(all);
      matmul_add(sums, transposed(left), blocks.queries_of(right), sums);
    };
    const auto [weights, slopes] =
        blocks.weigh(product_of(blocks.queries_of(grad), transposed(blocks.keys_of(value))));
    add_product(by_value.tensor, weights, grad);
    add_product(by_key.tensor, slopes, blocks.query);
    matmul(blocks.queries_of(by_query.tensor), slopes, blocks.keys_of(key));
  }
  by_query.finish();
  by_key.finish();
  by_value.finish();
}

void attention_kept(const Tensor& result, int64 seed, double dropout_p) {
  for_each<kUntyped>(
      result.numel(), {result.device(), DType::Int64},
      AttentionKept{result.data<bool>(), divisor_of(result.size(-1)), dropout_of(seed, dropout_p)});
}

}  // namespace tt::cuda
