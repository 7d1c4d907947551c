// The online softmax between flash attention's two matrix products, for float and double.
#pragma once

#include "kernels/cpu/gemm/microkernel.h"

namespace tt::cpu {

// A row of scores for each key and a column for each query, so that no sum crosses a vector.
// Rows are a panel's width apart, and `queries` is a whole number of vectors.
template <class T>
struct Scores {
  T* data;
  int64 keys, queries, width;
  int64 first_key;
};

inline constexpr int kMostQueries = 64;

// What is known of each query of a block.
template <class T>
struct QueryState {
  alignas(64) T highest[kMostQueries];  // score
  T total[kMostQueries];                // of exp(score - highest); when going backward, 1 / that
  T overlap[kMostQueries];              // the dot product of the output and its gradient
  uint32 seed_low[kMostQueries], seed_high[kMostQueries];
  uint32 threshold;  // 0 without dropout
  T boost;
};

template <class T>
struct OnlineSoftmax {
  // scores * scale + bias, and -inf where key - query > `diagonal`. The bias is optional, and its
  // column stride is 0 or 1.
  void (*adjust)(Scores<T> scores, T scale, Matrix<const T> bias, int64 diagonal);
  // Turns scores into weights that are not yet divided by their total. It also rescales the `rows`
  // of `output` that earlier blocks of keys have accumulated, since the highest score may have
  // risen.
  void (*weigh)(Scores<T> scores, QueryState<T>& state, T* output, int64 rows);
  // Turns scores into weights, and the weights' gradient into that of the unscaled scores.
  void (*differentiate)(Scores<T> scores, const QueryState<T>& state, T* grad, T scale);
  // For one query, with its scores in a row that has room for whole vectors: as `adjust` and
  // `weigh`. Returns the total.
  T (*weigh_row)(T* scores, int64 keys, T scale, const T* bias, T& highest);
  // A factor of zero gives zeros, whatever the row holds.
  void (*scale_row)(T* row, int64 count, T factor);
  // Adds to `sums` the dot product of each column of two panels.
  void (*add_products)(T* sums, const T* a, const T* b, int64 rows, int64 columns, int64 width);
  // 0 where the mask is true, and -inf where it is false.
  void (*bias_of_mask)(T* bias, const uint8* mask, int64 stride, int64 count);
};

TT_DECLARE_PER_ISA(template <class T> const OnlineSoftmax<T>& online_softmax();)

}  // namespace tt::cpu
