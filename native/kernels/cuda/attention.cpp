#include "kernels/cuda/attention.h"

#include <algorithm>

#include "kernels/cuda/addressing.h"
#include "kernels/cuda/copy.h"
#include "kernels/cuda/device/attention.h"
#include "kernels/cuda/matmul.h"
#include "kernels/cuda/runtime/launch.h"

namespace tt::cuda {
namespace {

AttentionDropout dropout_of(int64 seed, double dropout_p) {
  return {uint64(seed), math::attention_threshold(dropout_p), math::attention_boost(dropout_p)};
}

// With the batch dims of `like`.
Tensor batched(const Tensor& tensor, const Tensor& like, int64 rows, int64 columns) {
  Ints sizes = like.sizes();
  sizes[sizes.size() - 2] = rows;
  sizes.back() = columns;
  return tensor.restrided(sizes, broadcast_strides(tensor, like.rank()));
}

class Blocks {
 public:
  Blocks(const Tensor& statistics, const Tensor& query, const Tensor& key, const Tensor& mask,
         const AttentionDropout& dropout, bool is_causal, double scale)
      : query(batched(in_dtype(query, statistics.dtype()), statistics, query.size(-2),
                      query.size(-1))),
        key(in_dtype(key, statistics.dtype())),
        settings_{.statistics = statistics.data(),
                  .queries = query.size(-2),
                  .keys = key.size(-2),
                  .scale = scale,
                  .is_causal = is_causal,
                  .dropout = dropout} {
    const int64 heads = statistics.numel() / (2 * settings_.queries);
    block_ = std::max<int64>(scratch_elements(query.device()) / heads / settings_.keys, 1);
    if (!mask) return;
    mask_ = batched(mask.dtype() == DType::Bool ? mask : in_dtype(mask, statistics.dtype()),
                    statistics, settings_.queries, settings_.keys);
  }

  bool next() {
    settings_.first_query += count_;
    count_ = std::min(block_, settings_.queries - settings_.first_query);
    return count_ > 0;
  }
  bool is_first() const { return settings_.first_query == 0; }
  Tensor rows_of(const Tensor& tensor) const {
    return narrowed(tensor, -2, settings_.first_query, count_);
  }

  Tensor weights(const Tensor& gradients = {}) const {
    const Tensor scores = product_of(rows_of(query), transposed(key));
    WeighScores job = settings_;
    job.scores = scores.data();
    job.block_queries = divisor_of(count_);
    if (gradients) job.gradients = gradients.data();
    if (mask_) job.mask = lines_of(rows_of(mask_), -1);
    for_teams<kFloating - kHalf>(teams_along(scores, -1), scores, job);
    return scores;
  }

  void write_product(const Tensor& result, const Tensor& left, const Tensor& right) const {
    const WorkingResult rows(rows_of(result), left.dtype());
    matmul(rows.tensor, left, right);
    rows.finish();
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
  const Tensor values = in_dtype(value, statistics.dtype());
  Blocks blocks(statistics, query, key, mask, dropout_of(seed, dropout_p), is_causal, scale);
  while (blocks.next()) blocks.write_product(output, blocks.weights(), values);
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
  const Tensor known = packed(statistics), grads = in_dtype(grad, dtype);
  const Tensor values = in_dtype(value, dtype);
  const WorkingResult by_key(grad_key, dtype), by_value(grad_value, dtype);
  Blocks blocks(known, query, key, mask, dropout_of(seed, dropout_p), is_causal, scale);
  while (blocks.next()) {
    const auto add_product = [&](const Tensor& sums, const Tensor& left, const Tensor& right) {
      matmul_add(sums, transposed(left), blocks.rows_of(right),
                 blocks.is_first() ? Tensor() : sums);
    };
    const Tensor slopes = product_of(blocks.rows_of(grads), transposed(values));
    add_product(by_value.tensor, blocks.weights(slopes), grads);
    add_product(by_key.tensor, slopes, blocks.query);
    blocks.write_product(grad_query, slopes, blocks.key);
  }
  by_key.finish();
  by_value.finish();
}

void attention_kept(const Tensor& result, int64 seed, double dropout_p) {
  for_each<kUntyped>(
      result.numel(), {result.device(), DType::Int64},
      AttentionKept{result.data<bool>(), divisor_of(result.size(-1)), dropout_of(seed, dropout_p)});
}

}  // namespace tt::cuda
