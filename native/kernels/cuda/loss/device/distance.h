#pragma once

#include "kernels/cuda/reduce/device/reduce.h"

namespace tt::cuda {

// `points` and `others` each have a row of coordinates for every pair of points.
struct Distances {
  char* result;
  Rows points, others;
  int64 features;
  double p;

  template <class T>
  TT_INLINE void together(const Team& team) const {
    using C = Computed<T>;
    const auto a = points[team.index], b = others[team.index];
    const auto gap = [&](int64 i) { return load<T>(a[i]) - load<T>(b[i]); };
    C distance;
    if (p == 0) {
      distance = team.sum<C>(features, [&](int64 i) {
        const C one = gap(i);
        return one != one ? one : C(one != 0);
      });
    } else if (p == 2) {
      distance = folded(ScaledSquares{1, true}, team, features, C(0), gap);
    } else {
      distance =
          folded(PlainNorm{p == 1 ? 1 : math::infinity<double>()}, team, features, C(0), gap);
      if (p != 1 && !math::isinf(p)) {
        distance = folded(PowerNorm{{}, p}, team, features, distance, gap);
      }
    }
    if (team.leads()) store<T>(result + team.index * sizeof(T), distance);
  }
};

// The rows run over the other points, and there is one for each coordinate of each point.
struct DistancesGradient {
  char* result;
  Elements points;
  Rows others, grad, distances;
  int64 count;
  double p;

  template <class C>
  TT_INLINE C slope(C gap, C distance) const {
    if (p == 0) return 0;
    if (p == 2) return gap * (1 / distance);
    if (p == 1) return math::sign(gap);
    if (math::isinf(p)) return math::abs(gap) == distance ? math::sign(gap) : 0;
    return gap == 0 ? 0 : math::sign(gap) * power(math::abs(gap) / distance, C(p) - 1);
  }

  template <class T>
  TT_INLINE void together(const Team& team) const {
    using C = Computed<T>;
    const C own = load<T>(points[team.index]);
    const auto other = others[team.index], g = grad[team.index], apart = distances[team.index];
    const C total = team.sum<C>(count, [&](int64 j) {
      const C distance = load<T>(apart[j]);
      return distance == 0 ? 0 : load<T>(g[j]) * slope(own - load<T>(other[j]), distance);
    });
    if (team.leads()) store<T>(result + team.index * sizeof(T), total);
  }
};

}  // namespace tt::cuda
