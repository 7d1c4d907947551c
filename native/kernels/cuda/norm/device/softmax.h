// Softmax, and the losses over classes. A team takes each row.
#pragma once

#include "kernels/cuda/device/elements.h"
#include "kernels/cuda/device/teams.h"
#include "kernels/formulas/pointwise/logarithm.h"

namespace tt::cuda {

// The softmax of x is exp(x - largest) / total.
template <class C>
struct Partition {
  C largest, total;
};

template <class T>
TT_INLINE Partition<Computed<T>> partition_of(const Team& team, Rows::Row x, int64 length) {
  using C = Computed<T>;
  const C largest = team.largest<C>(length, [&](int64 i) { return load<T>(x[i]); });
  return {largest,
          team.sum<C>(length, [&](int64 i) { return math::exp(load<T>(x[i]) - largest); })};
}

struct Softmax {
  Rows result, input;
  int64 length;
  bool log;

  template <class T>
  TT_INLINE void together(const Team& team) const {
    const auto x = input[team.index], y = result[team.index];
    const auto partition = partition_of<T>(team, x, length);
    const auto factor = log ? math::log(partition.total) : 1 / partition.total;
    team.share(length, [&](int64 i) {
      const auto shifted = load<T>(x[i]) - partition.largest;
      store<T>(y[i], log ? shifted - factor : math::exp(shifted) * factor);
    });
  }
};

struct SoftmaxBackward {
  Rows result, grad, output;
  int64 length;
  bool log;

  template <class T>
  TT_INLINE void together(const Team& team) const {
    using C = Computed<T>;
    const auto to = result[team.index], g = grad[team.index], y = output[team.index];
    const C total =
        team.sum<C>(length, [&](int64 i) { return load<T>(g[i]) * (log ? 1 : load<T>(y[i])); });
    team.share(length, [&](int64 i) {
      const C value = load<T>(y[i]), slope = load<T>(g[i]);
      store<T>(to[i], log ? slope - math::exp(value) * total : (slope - total) * value);
    });
  }
};

struct Picks {
  Elements classes, weight;
  int64 class_count, ignore_index;
  bool from_logits;
  BadIndex* bad;  // optional

  // -1 if it is ignored or out of range.
  TT_INLINE int64 class_of(int64 row) const {
    const int64 target = read<int64>(classes[row]);
    if (target == ignore_index) return -1;
    if (target >= 0 && target < class_count) return target;
    if (bad) *bad = {target, true};
    return -1;
  }
  template <class C>
  TT_INLINE C weight_of(int64 target) const {
    return target < 0 ? 0 : weight ? read<C>(weight[target]) : 1;
  }
};

struct ClassLosses {
  Elements losses, weights;
  Rows input;
  Picks picks;

  template <class T>
  TT_INLINE void together(const Team& team) const {
    using C = Computed<T>;
    const auto x = input[team.index];
    Partition<C> partition{0, 1};
    if (picks.from_logits) partition = partition_of<T>(team, x, picks.class_count);
    if (!team.leads()) return;
    const int64 target = picks.class_of(team.index);
    const C weight = picks.weight_of<C>(target);
    store<C>(weights[team.index], weight);
    store<C>(losses[team.index], target < 0 ? 0
                                            : -weight * (load<T>(x[target]) - partition.largest -
                                                         math::log(partition.total)));
  }
};

struct ClassLossesBackward {
  Rows result, input;
  Elements grad;
  Picks picks;

  template <class T>
  TT_INLINE void together(const Team& team) const {
    using C = Computed<T>;
    const auto to = result[team.index], x = input[team.index];
    const int64 target = picks.class_of(team.index);
    // An ignored target gets zero even if its gradient is not finite.
    const C scale = target < 0 ? 0 : read<C>(grad[team.index]) * picks.weight_of<C>(target);
    Partition<C> partition{0, 1};
    if (picks.from_logits) partition = partition_of<T>(team, x, picks.class_count);
    const C factor = scale / partition.total;
    team.share(picks.class_count, [&](int64 i) {
      const C share = picks.from_logits ? math::exp(load<T>(x[i]) - partition.largest) * factor : 0;
      store<T>(to[i], i == target ? share - scale : share);
    });
  }
};

}  // namespace tt::cuda
