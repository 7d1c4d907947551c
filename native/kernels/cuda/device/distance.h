#pragma once

#include "kernels/cuda/device/reduce.h"

namespace tt::cuda {

// Both sets of lines have one for each pair of points.
struct Distances {
  char* result;
  Lines points, others;
  int64 features;
  double p;

  template <class T>
  TT_INLINE void together(const Team& team) const {
    using C = Computed<T>;
    const Norm norm{p};
    const auto a = points[team.index], b = others[team.index];
    C total = 0;
    team.share(features, [&](int64 i) {
      const C gap = load<T>(a[i]) - load<T>(b[i]);
      const C counted = gap != gap ? gap : C(gap != 0);
      total = norm.combine(total, p == 0 ? counted : p == 2 ? gap * gap : norm.term(gap, gap, i));
    });
    total = team.total(total, [&](C x, C y) { return norm.combine(x, y); });
    if (!team.leads()) return;
    store<T>(result + team.index * sizeof(T), p == 0   ? total
                                              : p == 2 ? math::sqrt(total)
                                                       : norm.finish(total, total));
  }
};

// The lines run over the other points, and there is one for each coordinate of each point.
struct DistancesGradient {
  char* result;
  Elements points;
  Lines others, grad, distances;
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
