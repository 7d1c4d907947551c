// Attention in memory that is linear in the sequence lengths, for float dtypes.
//
// The batch dims of `query`, `key`, `value` and `mask` broadcast to those of `output`, and all may
// have any strides. `mask` is absent, bool (true takes part) or added to the scores.
// `statistics` is (..., queries, 2) in the computed dtype: each
// query's highest score, and 1 / the total of exp(score - highest), or 0 if all keys are masked.
#pragma once

#include "core/tensor.h"

namespace tt::cpu {

void attention(const Tensor& output, const Tensor& statistics, const Tensor& query,
               const Tensor& key, const Tensor& value, const Tensor& mask, int64 seed,
               double dropout_p, bool is_causal, double scale);

// The three gradients have the batch dims of `output`.
void attention_backward(const Tensor& grad_query, const Tensor& grad_key, const Tensor& grad_value,
                        const Tensor& grad, const Tensor& output, const Tensor& statistics,
                        const Tensor& query, const Tensor& key, const Tensor& value,
                        const Tensor& mask, int64 seed, double dropout_p, bool is_causal,
                        double scale);

// Which of the (..., queries, keys) weights the two above keep.
void attention_kept(const Tensor& result, int64 seed, double dropout_p);

}  // namespace tt::cpu
