#include "kernels/cpu/attention/online_softmax.h"

#include "kernels/cpu/simd/loop.h"
#include "kernels/cpu/simd/registers.h"
#include "kernels/formulas/attention/dropout.h"
#include "kernels/formulas/pointwise/exponential.h"

namespace tt::cpu::TT_ISA {
namespace {

using namespace registers;

// Weights too small to matter become zero: subnormal numbers slow some processors a hundredfold.
template <class T>
TT_INLINE T weight_of(T score, T highest) {
  constexpr T kLowest = is_same<T, float> ? -75 : -680;
  const T gap = score - highest, weight = math::exp(math::at_least(gap, kLowest));
  return gap < kLowest ? T(0) : weight;
}

// If all of a query's keys so far are masked, its highest score is -inf. Zero is subtracted
// instead, which avoids inf - inf.
template <class T>
TT_INLINE T origin_of(T highest) {
  return highest == -math::infinity<T>() ? T(0) : highest;
}

template <class T>
TT_INLINE T dropout_factor(const QueryState<T>& state, int64 query, int64 key) {
  const T boost = state.boost;
  return math::attention_keeps(state.seed_low[query], state.seed_high[query], uint32(key),
                               state.threshold)
             ? boost
             : T(0);
}

template <class T>
void adjust(Scores<T> scores, T scale, Matrix<const T> bias, int64 diagonal) {
  for (int64 key = 0; key < scores.keys; ++key) {
    T* row = scores.data + key * scores.width;
    const Vector<T> same = splat(bias.data ? bias(key, 0) : T(0));
    const int64 hidden = least(key - diagonal, scores.queries);
    for (int64 q = 0; q < scores.queries; q += kLanes<T>) {
      const Vector<T> added = bias.data && bias.column_stride ? load(&bias(key, q)) : same;
      store(row + q, load(row + q) * scale + added);
      if (hidden <= q) continue;
      FirstLanes<T>(least(hidden - q, kLanes<T>)).store(row + q, splat(-math::infinity<T>()));
    }
  }
}

template <class T>
void weigh(Scores<T> scores, QueryState<T>& state, T* output, int64 rows) {
  constexpr int lanes = kLanes<T>;
  for (int64 q = 0; q < scores.queries; q += lanes) {
    T* const column = scores.data + q;
    Vector<T> top = load(state.highest + q);
    for (int64 key = 0; key < scores.keys; ++key) {
      const Vector<T> row = load(column + key * scores.width);
      top = row > top ? row : top;
    }
    T highest[lanes], origin[lanes], shrink[lanes], total[lanes];
    store(highest, top);
    TT_INDEPENDENT for (int i = 0; i < lanes; ++i) {
      origin[i] = origin_of(highest[i]);
      shrink[i] = weight_of(state.highest[q + i], origin[i]);
      total[i] = 0;
    }
    for (int64 key = 0; key < scores.keys; ++key) {
      T* row = column + key * scores.width;
      TT_INDEPENDENT for (int i = 0; i < lanes; ++i) total[i] += row[i] =
          weight_of(row[i], origin[i]);
    }
    store(state.highest + q, top);
    store(state.total + q, load(state.total + q) * load(shrink) + load(total));
    for (T* to = output + q; to < output + rows * scores.width; to += scores.width) {
      store(to, load(to) * load(shrink));
    }
  }
  for (int64 key = 0; state.threshold && key < scores.keys; ++key) {
    T* row = scores.data + key * scores.width;
    TT_INDEPENDENT for (int64 q = 0; q < scores.queries; ++q) {
      row[q] *= dropout_factor(state, q, scores.first_key + key);
    }
  }
}

template <class T, bool kDropout>
void differentiate_with(Scores<T> scores, const QueryState<T>& state, T* grad, T scale) {
  for (int64 key = 0; key < scores.keys; ++key) {
    for (int64 q = 0; q < scores.queries; q += kLanes<T>) {
      T* weights = scores.data + key * scores.width + q;
      T* grads = grad + key * scores.width + q;
      TT_INDEPENDENT for (int i = 0; i < kLanes<T>; ++i) {
        const T weight =
            weight_of(weights[i], origin_of(state.highest[q + i])) * state.total[q + i];
        const T factor = kDropout ? dropout_factor(state, q + i, scores.first_key + key) : T(1);
        weights[i] = weight * factor;
        grads[i] = weight * (grads[i] * factor - state.overlap[q + i]) * scale;
      }
    }
  }
}

template <class T>
void differentiate(Scores<T> scores, const QueryState<T>& state, T* grad, T scale) {
  (state.threshold ? differentiate_with<T, true> : differentiate_with<T, false>)(scores, state,
                                                                                 grad, scale);
}

template <class T>
T weigh_row(T* scores, int64 keys, T scale, const T* bias, T& highest) {
  constexpr int lanes = kLanes<T>;
  Vector<T> top = splat(-math::infinity<T>());
  for (int64 key = 0; key < keys; key += lanes) {
    const FirstLanes<T> some(least(keys - key, lanes));
    const Vector<T> row =
        some.load(scores + key) * scale + (bias ? some.load(bias + key) : Vector<T>{});
    store(scores + key, splat(-math::infinity<T>()));
    some.store(scores + key, row);
    top = load(scores + key) > top ? load(scores + key) : top;
  }
  highest = top[0];
  for (int i = 1; i < lanes; ++i) highest = math::at_least(highest, top[i]);
  const T origin = origin_of(highest);
  T total[lanes] = {};
  for (T* row = scores; row < scores + keys; row += lanes) {
    TT_INDEPENDENT for (int i = 0; i < lanes; ++i) total[i] += row[i] = weight_of(row[i], origin);
  }
  return sum_of_lanes<T>(load(total));
}

template <class T>
void scale_row(T* row, int64 count, T factor) {
  TT_INDEPENDENT for (int64 i = 0; i < count; ++i) row[i] = factor == 0 ? T(0) : row[i] * factor;
}

template <class T>
void add_products(T* sums, const T* a, const T* b, int64 rows, int64 columns, int64 width) {
  for (int64 column = 0; column < columns; column += kLanes<T>) {
    Vector<T> sum = load(sums + column);
    for (int64 i = column; i < rows * width; i += width)
      sum = multiply_add(load(a + i), load(b + i), sum);
    store(sums + column, sum);
  }
}

template <class T>
void bias_of_mask(T* bias, const uint8* mask, int64 stride, int64 count) {
  TT_INDEPENDENT for (int64 i = 0; i < count; ++i) {
    bias[i] = mask[i * stride] ? T(0) : -math::infinity<T>();
  }
}

}  // namespace

template <class T>
const OnlineSoftmax<T>& online_softmax() {
  static constexpr OnlineSoftmax<T> routines{adjust<T>,      weigh<T>,     differentiate<T>,
                                             weigh_row<T>,   scale_row<T>, add_products<T>,
                                             bias_of_mask<T>};
  return routines;
}
template const OnlineSoftmax<float>& online_softmax();
template const OnlineSoftmax<double>& online_softmax();

}  // namespace tt::cpu::TT_ISA
