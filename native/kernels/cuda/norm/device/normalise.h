// Layer and RMS normalisation. A team takes each row.
#pragma once

#include "kernels/cuda/reduce/device/reduce.h"

namespace tt::cuda {

template <class T>
struct Standardised {
  Rows::Row x;
  Computed<T> mean, inverse_deviation;

  TT_INLINE Computed<T> operator[](int64 i) const {
    return math::scaled_offset(load<T>(x[i]), mean, inverse_deviation);
  }
};

struct RowNormalisation {
  Rows input;
  Elements weight;
  int64 length;
  double eps;
  bool centered;

  // The first element is subtracted before averaging, so that a large offset costs no accuracy.
  template <class T>
  TT_INLINE Standardised<T> standardised(const Team& team) const {
    using C = Computed<T>;
    const auto x = input[team.index];
    const auto element = [&](int64 i) { return load<T>(x[i]); };
    const double count = length;
    const C mean = centered ? folded(CenteredMean{count}, team, length, element(0), element) : 0;
    const C deviation = folded(ScaledSquares{count, true}, team, length, mean, element);
    return {x, mean, math::inverse_of_deviation(deviation, C(eps))};
  }

  template <class T>
  TT_INLINE Computed<T> weighted(Computed<T> value, int64 i) const {
    return weight ? value * load<T>(weight.data + i * weight.outer_stride) : value;
  }
};

struct NormaliseRows {
  Rows result;
  RowNormalisation how;
  Elements bias;

  template <class T>
  TT_INLINE void together(const Team& team) const {
    const Standardised<T> normal = how.standardised<T>(team);
    const auto y = result[team.index];
    team.share(how.length, [&](int64 i) {
      const auto value = how.weighted<T>(normal[i], i);
      store<T>(y[i], bias ? value + load<T>(bias.data + i * bias.outer_stride) : value);
    });
  }
};

struct NormaliseRowsBackward {
  Rows result, grad;
  Rows weight_terms;  // in the computed type
  RowNormalisation how;

  template <class T>
  TT_INLINE void together(const Team& team) const {
    using C = Computed<T>;
    const Standardised<T> normal = how.standardised<T>(team);
    const auto to = result[team.index], g = grad[team.index], terms = weight_terms[team.index];
    const int64 length = how.length;
    const auto weighted = [&](int64 i) { return how.weighted<T>(load<T>(g[i]), i); };
    const C level = how.centered ? team.sum<C>(length, weighted) / length : 0;
    const C slope = team.sum<C>(length, [&](int64 i) { return weighted(i) * normal[i]; }) / length;
    team.share(length, [&](int64 i) {
      const C value = normal[i], term = load<T>(g[i]) * value;
      store<T>(to[i], (weighted(i) - level - value * slope) * normal.inverse_deviation);
      store<C>(terms[i], term);
    });
  }
};

}  // namespace tt::cuda
