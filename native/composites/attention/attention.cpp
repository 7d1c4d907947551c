#include "composites/attention/attention.h"

#include <cmath>

#include "composites/creation/convert.h"
#include "composites/operators.h"
#include "core/generator.h"
#include "core/modes.h"
#include "generated/attention/attention.h"
#include "generated/creation/convert.h"
#include "generated/creation/creation.h"
#include "generated/gemm/matmul.h"
#include "generated/pointwise/choose.h"
#include "generated/pointwise/compare.h"
#include "generated/pointwise/exponential.h"
#include "generated/reduce/reduce.h"
#include "generated/shape/reshape.h"
#include "generated/shape/view.h"
#include "kernels/formulas/attention/dropout.h"

namespace tt::ops {
namespace {

// Not negative, and small enough to be passed as an int.
int64 next_seed() {
  Generator& generator = default_generator();
  return int64(math::attention_row_seed(generator.seed, generator.take(1)) >> 2);
}

// The heads at dim -3 as `groups` groups; a dim that broadcasts stays one.
Tensor in_groups(const Tensor& tensor, int64 groups) {
  if (!tensor || tensor.rank() < 3) return tensor;
  if (tensor.size(-3) == 1) return unsqueeze(tensor, -3);
  return unflatten(tensor, -3, Shape{groups, tensor.size(-3) / groups});
}

Tensor with_repeated_heads(const Tensor& shared, int64 heads) {
  const Tensor grouped = unsqueeze(shared, -3);
  Ints sizes = grouped.sizes();
  sizes[sizes.size() - 3] = heads / shared.size(-3);
  return flatten(expand(grouped, sizes), -4, -3);
}

// The mask is constant along each diagonal, so it is a strided view of one vector.
Tensor causal_mask(const Tensor& scores) {
  const int64 queries = scores.size(-2), keys = scores.size(-1);
  const Tensor diagonals =
      constant({.device = scores.device(), .dtype = DType::Bool, .shape = {keys + queries}}, true);
  fill_(narrow(diagonals, 0, 0, keys), false);
  return diagonals.restrided({queries, keys}, {1, -1}, keys);
}

// The softmax of the scores, of operations that can be differentiated.
Tensor weights_of(const Tensor& query, const Tensor& key, const Tensor& mask, bool is_causal,
                  double scale) {
  Tensor scores = matmul(query, mT(key)) * scale;
  if (mask) {
    scores = mask.dtype() == DType::Bool ? where(mask, scores, -HUGE_VAL)
                                         : scores + to(mask, scores.dtype());
  }
  if (is_causal) scores = where(causal_mask(scores), scores, -HUGE_VAL);
  const Tensor highest = amax(detach(scores), Ints{-1}, true);
  const Tensor terms = exp(scores - where(eq(highest, -HUGE_VAL), 0, highest));
  const Tensor total = sum(terms, Ints{-1}, true);
  return terms / where(eq(total, 0), 1, total);
}

}  // namespace

Tensor attend(const Tensor& query, const Tensor& key, const Tensor& value, const Tensor& mask,
              double dropout_p, bool is_causal, const std::optional<double>& scale,
              bool enable_gqa) {
  const DType dtype = query.dtype();
  // The CPU's gradient subtracts two nearly equal terms, one of which comes from the output, so the
  // output must not be rounded to 16 bits. A GPU's gradient computes that term again.
  if (kHalf.may_be(dtype) && !is_cuda(query.device()) && modes.grad_enabled &&
      (query.requires_grad() || key.requires_grad())) {
    const auto wide = [](const Tensor& tensor) { return to(tensor, DType::Float32); };
    return to(
        attend(wide(query), wide(key), wide(value), mask, dropout_p, is_causal, scale, enable_gqa),
        dtype);
  }
  const int64 features = query.size(-1);
  const auto run = [&](const Tensor& q, const Tensor& k, const Tensor& v, const Tensor& m) {
    return attention(q, k, v, m, dropout_p > 0 ? next_seed() : 0, dropout_p, is_causal,
                     scale.value_or(features ? 1 / std::sqrt(double(features)) : 1))[0];
  };
  if (!enable_gqa || (key.size(-3) == query.size(-3) && value.size(-3) == query.size(-3))) {
    return run(query, key, value, mask);
  }
  const int64 heads = query.size(-3), groups = key.size(-3);
  if (value.size(-3) != groups || heads == 0) {
    const auto repeated = [&](const Tensor& shared) {
      return shared.size(-3) == heads ? shared : with_repeated_heads(shared, heads);
    };
    return run(query, repeated(key), repeated(value), mask);
  }
  return flatten(run(in_groups(query, groups), unsqueeze(key, -3), unsqueeze(value, -3),
                     in_groups(mask, groups)),
                 -4, -3);
}

Results attention_gradients(const Tensor& grad, const Tensor& output, const Tensor& statistics,
                            const Tensor& query, const Tensor& key, const Tensor& value,
                            const Tensor& mask, int64 seed, double dropout_p, bool is_causal,
                            double scale, bool mask_needed) {
  if (key.size(-2) == 0 || (!mask_needed && !modes.grad_enabled)) {
    Results gradients = attention_backward(grad, output, statistics, query, key, value, mask, seed,
                                           dropout_p, is_causal, scale);
    gradients.push_back(mask_needed ? mask * 0 : Tensor());
    return gradients;
  }
  // A gradient for the mask, or one that is differentiated again, needs all the weights at once.
  const DType dtype = statistics.dtype();
  const Tensor q = to(query, dtype), k = to(key, dtype), v = to(value, dtype), g = to(grad, dtype);
  const Tensor weights = weights_of(q, k, mask, is_causal, scale);
  Tensor kept = weights, grad_weights = matmul(g, mT(v));
  if (dropout_p > 0) {
    const Tensor factors =
        to(attention_kept(grad_weights, seed, dropout_p), dtype) * math::attention_boost(dropout_p);
    kept = kept * factors;
    grad_weights = grad_weights * factors;
  }
  const Tensor grad_scores = weights * (grad_weights - sum(weights * grad_weights, Ints{-1}, true));
  return {matmul(grad_scores, k) * scale, matmul(mT(grad_scores), q) * scale, matmul(mT(kept), g),
          mask_needed ? grad_scores : Tensor()};
}

}  // namespace tt::ops
