// Flash attention for one head, a block of queries and a block of keys at a time. The scores of a
// whole head are never stored: the forward pass keeps an online softmax for each query, and the
// backward pass computes the scores again.
#pragma once

#include "core/interruption.h"
#include "kernels/cpu/attention/online_softmax.h"
#include "kernels/cpu/gemm/gemm.h"
#include "kernels/formulas/attention/dropout.h"
#include "kernels/formulas/basic.h"

namespace tt::cpu {

struct AttentionSettings {
  int64 queries, keys, features, value_features;
  double scale;
  bool is_causal;
  double dropout_p;
  uint64 seed;
};

template <class T>
struct Head {
  int64 index;
  Matrix<const T> query, key, value;
  Matrix<const T> bias;  // at most one of these two is present
  Matrix<const uint8> mask;
  Matrix<T> output;
  Matrix<T> statistics;  // for each query: its highest score, and 1 / the total of its weights
};

template <class T>
struct HeadGradients {
  Matrix<const T> output;
  Matrix<T> query, key, value;  // the last two are added to
};

// One thread's working memory. No size may be zero but `features`.
template <class T>
class FlashAttention {
 public:
  explicit FlashAttention(const AttentionSettings& settings) : settings_(settings) {
    state_.threshold = math::attention_threshold(settings.dropout_p);
    state_.boost = T(math::attention_boost(settings.dropout_p));
  }

  // Attends with a single query. This is for when there are too few queries to fill a SIMD vector.
  // It does not support dropout.
  void attend_one(const Head<T>& head, int64 query) {
    const int64 keys = keys_seen(query + 1), wide = settings_.value_features;
    T* const scores = scores_.at_least(keys + microkernels_.lanes);
    if (settings_.features == 0) {
      __builtin_memset(scores, 0, keys * sizeof(T));
    } else {
      gemm_on_this_thread<T>({1,
                              keys,
                              settings_.features,
                              head.query.from(query, 0),
                              head.key.transposed(),
                              {scores, keys}},
                             workspace_);
    }
    const T* bias = bias_rows(head, query, 1, 0, keys).data;
    const T total =
        steps_.weigh_row(scores, keys, T(settings_.scale), bias, head.statistics(query, 0));
    const T inverse = head.statistics(query, 1) = inverse_of(total);
    T* const output = &head.output(query, 0);
    gemm_on_this_thread<T>({1, wide, keys, {scores, keys}, head.value, {output, wide}}, workspace_);
    steps_.scale_row(output, wide, inverse);
  }

  // Both take up to a panel's width of queries, from `first` on.
  void attend(const Head<T>& head, int64 first) {
    const int64 wide = settings_.value_features, width = microkernels_.width;
    begin_queries(head, first);
    for (int64 q = 0; q < columns_; ++q) {
      state_.highest[q] = -math::infinity<T>();
      state_.total[q] = 0;
    }
    const Matrix<T> sums{sums_.at_least(wide * width), width};
    for_each_key_block(head, [&](const Scores<T>& scores) {
      const int64 key = scores.first_key;
      steps_.weigh(scores, state_, sums.data, key ? wide : 0);
      microkernels_.multiply_packed({wide,
                                     columns_,
                                     scores.keys,
                                     head.value.from(key, 0).transposed(),
                                     {},
                                     sums,
                                     key ? sums : Matrix<T>{}},
                                    scores.data);
    });
    const Matrix<T> output = head.output.from(first, 0);
    microkernels_.copy(output, sums.transposed(), count_, wide);
    for (int64 q = 0; q < count_; ++q) {
      head.statistics(first + q, 0) = state_.highest[q];
      steps_.scale_row(&output(q, 0), wide,
                       head.statistics(first + q, 1) = inverse_of(state_.total[q]));
    }
  }

  void differentiate(const Head<T>& head, const HeadGradients<T>& grad, int64 first) {
    const int64 features = settings_.features, wide = settings_.value_features,
                width = microkernels_.width;
    begin_queries(head, first);
    const Matrix<const T> grad_output = grad.output.from(first, 0);
    const T* grad_columns = pack(grad_columns_, grad_output.transposed(), wide, count_);
    const T* grad_rows = pack(grad_rows_, grad_output, count_, wide);
    const T* query_rows = pack(query_rows_, head.query.from(first, 0), count_, features);
    for (int64 q = 0; q < columns_; ++q) {
      const bool real = q < count_;
      state_.highest[q] = real ? head.statistics(first + q, 0) : 0;
      state_.total[q] = real ? head.statistics(first + q, 1) : 0;
      state_.overlap[q] = 0;
    }
    steps_.add_products(state_.overlap, grad_columns,
                        pack(sums_, head.output.from(first, 0).transposed(), wide, count_), wide,
                        columns_, width);
    const Matrix<T> sums{sums_.at_least(features * width), width};
    const Matrix<T> grad_scores{grad_scores_.at_least(kKeysPerBlock * width), width};
    for_each_key_block(head, [&](const Scores<T>& scores) {
      const int64 key = scores.first_key, keys = scores.keys;
      microkernels_.multiply_packed(
          {keys, columns_, wide, head.value.from(key, 0), {}, grad_scores}, grad_columns);
      steps_.differentiate(scores, state_, grad_scores.data, T(settings_.scale));
      const Matrix<T> values = grad.value.from(key, 0), keys_grad = grad.key.from(key, 0);
      microkernels_.multiply_packed({keys, wide, count_, {scores.data, width}, {}, values, values},
                                    grad_rows);
      microkernels_.multiply_packed({keys, features, count_, grad_scores, {}, keys_grad, keys_grad},
                                    query_rows);
      microkernels_.multiply_packed({features,
                                     columns_,
                                     keys,
                                     head.key.from(key, 0).transposed(),
                                     {},
                                     sums,
                                     key ? sums : Matrix<T>{}},
                                    grad_scores.data);
    });
    microkernels_.copy(grad.query.from(first, 0), sums.transposed(), count_, features);
  }

 private:
  // The scores of this many keys fill about half of the L1 cache.
  static constexpr int64 kKeysPerBlock = 96;

  static T inverse_of(T total) { return total == 0 ? 0 : 1 / total; }
  int64 keys_seen(int64 queries) const {
    return settings_.is_causal ? least(queries, settings_.keys) : settings_.keys;
  }

  const T* pack(Buffer<T>& buffer, Matrix<const T> matrix, int64 rows, int64 columns) const {
    T* panels = buffer.at_least(microkernels_.packed_size(rows, columns));
    microkernels_.pack(panels, matrix, rows, columns);
    return panels;
  }

  void begin_queries(const Head<T>& head, int64 first) {
    stop_if_interrupted();
    first_ = first;
    count_ = least(microkernels_.width, settings_.queries - first);
    columns_ = blocks_in(count_, microkernels_.lanes) * microkernels_.lanes;
    queries_ =
        pack(query_columns_, head.query.from(first, 0).transposed(), settings_.features, count_);
    for (int64 q = 0; state_.threshold && q < columns_; ++q) {
      const uint64 seed =
          math::attention_row_seed(settings_.seed, head.index * settings_.queries + first + q);
      state_.seed_low[q] = uint32(seed);
      state_.seed_high[q] = uint32(seed >> 32);
    }
  }

  // A block of the mask as numbers to add, with contiguous rows; absent if there is no mask.
  Matrix<const T> bias_rows(const Head<T>& head, int64 query, int64 queries, int64 key,
                            int64 keys) {
    if (!head.mask.data && (!head.bias.data || head.bias.column_stride == 1)) {
      return head.bias.from(query, key);
    }
    const Matrix<T> rows{bias_rows_.at_least(queries * keys), keys};
    if (head.bias.data) microkernels_.copy(rows, head.bias.from(query, key), queries, keys);
    for (int64 q = 0; head.mask.data && q < queries; ++q) {
      steps_.bias_of_mask(&rows(q, 0), &head.mask(query + q, key), head.mask.column_stride, keys);
    }
    return rows;
  }

  Matrix<const T> bias_like_scores(const Head<T>& head, int64 key, int64 keys) {
    if ((head.mask.data ? head.mask.row_stride : head.bias.row_stride) == 0) {
      return {bias_rows(head, first_, 1, key, keys).data, 1, 0};
    }
    const Matrix<const T> rows = bias_rows(head, first_, count_, key, keys);
    return {pack(bias_columns_, rows.transposed(), keys, count_), microkernels_.width};
  }

  template <class Body>
  void for_each_key_block(const Head<T>& head, const Body& body) {
    const int64 seen = keys_seen(first_ + count_),
                step = even_block(seen, kKeysPerBlock, kTileRows);
    T* const data = scores_.at_least(step * microkernels_.width);
    for (int64 key = 0; key < seen; key += step) {
      const Scores<T> scores{data, least(step, seen - key), columns_, microkernels_.width, key};
      microkernels_.multiply_packed({scores.keys,
                                     columns_,
                                     settings_.features,
                                     head.key.from(key, 0),
                                     {},
                                     {data, microkernels_.width}},
                                    queries_);
      steps_.adjust(scores, T(settings_.scale), bias_like_scores(head, key, scores.keys),
                    settings_.is_causal ? first_ - key : scores.keys);
      body(scores);
    }
  }

  const Microkernels<T>& microkernels_ = active_microkernels<T>();
  const OnlineSoftmax<T>& steps_ = TT_ACTIVE(online_softmax<T>());
  const AttentionSettings& settings_;
  int64 first_, count_, columns_;  // the block of queries, and its size in whole vectors
  const T* queries_;
  QueryState<T> state_;
  Buffer<T> query_columns_, query_rows_, grad_columns_, grad_rows_, bias_rows_, bias_columns_;
  Buffer<T> scores_, grad_scores_, sums_;
  Workspace<T> workspace_;
};

}  // namespace tt::cpu
