// What happens to a block of attention scores between the matrix products. A team takes each query.
#pragma once

#include "kernels/cuda/device/elements.h"
#include "kernels/cuda/device/teams.h"
#include "kernels/formulas/attention/dropout.h"
#include "kernels/formulas/pointwise/exponential.h"

namespace tt::cuda {

struct AttentionDropout {
  uint64 seed;
  uint32 threshold;
  double boost;

  TT_INLINE bool keeps(int64 row, int64 key) const {
    if (threshold == 0) return true;
    const uint64 bits = math::attention_row_seed(seed, row);
    return math::attention_keeps(uint32(bits), uint32(bits >> 32), uint32(key), threshold);
  }
};

struct AttentionKept {
  bool* result;
  Divisor keys;
  AttentionDropout dropout;

  template <class>
  TT_INLINE void each(int64 i) const {
    int64 row = i;
    const int64 key = keys.split(row);
    result[i] = dropout.keeps(row, key);
  }
};

// Turns products of queries and keys into the weights of the values. Going backward it also turns
// the gradient of the weights into that of the products. It reads Computed<T> and writes T, in
// place where those are the same.
struct WeighScores {
  const char *scores, *gradients;  // `gradients` and `slopes` are null going forward
  char *weights, *slopes;
  char* statistics;
  Rows mask;
  Divisor block_queries;
  int64 first_query, queries, keys;  // `keys` are those that the block can see
  double scale;
  bool is_causal;
  AttentionDropout dropout;

  template <class T>
  TT_INLINE void together(const Team& team) const {
    using C = Computed<T>;
    int64 head = team.index;
    const int64 query = first_query + block_queries.split(head), row = head * queries + query;
    const int64 seen = is_causal ? math::at_most(query + 1, keys) : keys;
    const int64 first = team.index * keys;
    const C* const products = reinterpret_cast<const C*>(scores) + first;
    C* const known = reinterpret_cast<C*>(statistics) + 2 * row;
    const C nothing = -math::infinity<C>();
    const auto bias = mask[team.index];
    const auto score = [&](int64 key) {
      const C product = products[key] * C(scale);
      if (!mask) return product;
      if (mask.starts.item_size > 1) return product + read<C>(bias[key]);
      return product + (read<bool>(bias[key]) ? 0 : nothing);
    };
    const auto factor = [&](int64 key) { return dropout.keeps(row, key) ? C(dropout.boost) : 0; };
    const auto put = [&](char* to, int64 key, C x) { store<T>(to + (first + key) * sizeof(T), x); };

    const C highest = gradients ? known[0] : team.largest<C>(seen, score);
    const C shift = highest == nothing ? 0 : highest;
    const auto term = [&](int64 key) { return math::exp(score(key) - shift); };
    if (!gradients) {
      const C total = team.sum<C>(seen, term), inverse = total == 0 ? 0 : 1 / total;
      team.share(keys, [&](int64 key) {
        put(weights, key, key < seen ? term(key) * inverse * factor(key) : 0);
      });
      if (team.leads()) known[0] = highest, known[1] = inverse;
      return;
    }
    const C* const grads = reinterpret_cast<const C*>(gradients) + first;
    const C inverse = known[1];
    const C overlap = team.sum<C>(
        seen, [&](int64 key) { return term(key) * inverse * factor(key) * grads[key]; });
    team.share(keys, [&](int64 key) {
      const C weight = key < seen ? term(key) * inverse : 0, kept = factor(key);
      put(slopes, key, key < seen ? weight * (grads[key] * kept - overlap) * C(scale) : 0);
      put(weights, key, weight * kept);
    });
  }
};

}  // namespace tt::cuda
