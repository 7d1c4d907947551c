// What happens to a block of attention scores between the matrix products. A team takes each query.
#pragma once

#include "kernels/cuda/device/elements.h"
#include "kernels/cuda/device/teams.h"
#include "kernels/formulas/attention_dropout.h"
#include "kernels/formulas/exponential.h"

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

// Turns products of queries and keys into the weights of the values, in place. Going backward it
// also turns the gradient of the weights into that of the products.
struct WeighScores {
  char* scores;
  char* gradients;  // null going forward
  char* statistics;
  Lines mask;
  Divisor block_queries;
  int64 first_query, queries, keys;
  double scale;
  bool is_causal;
  AttentionDropout dropout;

  template <class T>
  TT_INLINE void together(const Team& team) const {
    int64 head = team.index;
    const int64 query = first_query + block_queries.split(head), row = head * queries + query;
    const int64 seen = is_causal ? math::at_most(query + 1, keys) : keys;
    T* const weights = reinterpret_cast<T*>(scores) + team.index * keys;
    T* const known = reinterpret_cast<T*>(statistics) + 2 * row;
    const T nothing = -math::infinity<T>();
    const auto bias = mask[team.index];
    const auto score = [&](int64 key) {
      const T product = weights[key] * T(scale);
      if (!mask) return product;
      if (mask.starts.item_size > 1) return product + read<T>(bias[key]);
      return product + (read<bool>(bias[key]) ? 0 : nothing);
    };
    const auto factor = [&](int64 key) { return dropout.keeps(row, key) ? T(dropout.boost) : 0; };

    const T highest = gradients ? known[0] : team.largest<T>(seen, score);
    const T shift = highest == nothing ? 0 : highest;
    const auto term = [&](int64 key) { return math::exp(score(key) - shift); };
    if (!gradients) {
      const T total = team.sum<T>(seen, term), inverse = total == 0 ? 0 : 1 / total;
      team.share(keys, [&](int64 key) {
        weights[key] = key < seen ? term(key) * inverse * factor(key) : 0;
      });
      if (team.leads()) known[0] = highest, known[1] = inverse;
      return;
    }
    T* const slopes = reinterpret_cast<T*>(gradients) + team.index * keys;
    const T inverse = known[1];
    const T overlap = team.sum<T>(
        seen, [&](int64 key) { return term(key) * inverse * factor(key) * slopes[key]; });
    team.share(keys, [&](int64 key) {
      const T weight = key < seen ? term(key) * inverse : 0, kept = factor(key);
      slopes[key] = key < seen ? weight * (slopes[key] * kept - overlap) * T(scale) : 0;
      weights[key] = weight * kept;
    });
  }
};

}  // namespace tt::cuda
