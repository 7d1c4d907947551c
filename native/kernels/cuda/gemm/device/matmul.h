// The matrix products that cuBLAS lacks or is slow to start: a team for each result.
#pragma once

#include "kernels/cuda/device/elements.h"
#include "kernels/cuda/device/teams.h"
#include "kernels/formulas/complex.h"

namespace tt::cuda {

struct DotProducts {
  Elements result;  // of T, or of float where T has 16 bits
  Rows left, right;
  Elements addend;
  int64 depth;

  template <class T>
  TT_INLINE void together(const Team& team) const {
    using C = typename math::Choose<is_integer<T>, uint64, Computed<T>>::Type;
    const auto a = left[team.index], b = right[team.index];
    C total = team.sum<C>(depth,
                          [&](int64 i) { return cast<C>(load<T>(a[i])) * cast<C>(load<T>(b[i])); });
    if (!team.leads()) return;
    const auto finish = [&]<class Stored>(Stored) {
      if (addend) total += cast<C>(load<Stored>(addend[team.index]));
      store<Stored>(result[team.index], total);
    };
    result.item_size == sizeof(T) ? finish(T{}) : finish(Computed<T>{});
  }
};

}  // namespace tt::cuda
