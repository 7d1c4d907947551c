// As on the CPU. Queries are taken a block at a time, so that the scores need bounded memory.
#pragma once

#include "core/tensor.h"

namespace tt::cuda {

void attention(const Tensor& output, const Tensor& statistics, const Tensor& query,
               const Tensor& key, const Tensor& value, const Tensor& mask, int64 seed,
               double dropout_p, bool is_causal, double scale);
void attention_backward(const Tensor& grad_query, const Tensor& grad_key, const Tensor& grad_value,
                        const Tensor& grad, const Tensor& output, const Tensor& statistics,
                        const Tensor& query, const Tensor& key, const Tensor& value,
                        const Tensor& mask, int64 seed, double dropout_p, bool is_causal,
                        double scale);
void attention_kept(const Tensor& result, int64 seed, double dropout_p);

}  // namespace tt::cuda
