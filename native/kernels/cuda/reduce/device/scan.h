// Scans, in two passes. Each thread first totals one chunk of a row. Those totals are scanned in
// turn, and then each thread scans its chunk again, starting from the total of the chunks before
// it.
#pragma once

#include "kernels/cuda/device/arithmetic.h"
#include "kernels/cuda/device/elements.h"
#include "kernels/formulas/pointwise/complex_functions.h"
#include "kernels/formulas/pointwise/logarithm.h"

namespace tt::cuda {

inline constexpr int kLargestRunningTotal = 32;

template <class T>
using Precise =
    typename math::Choose<is_complex<T>, Complex<double>,
                          typename math::Choose<is_floating<T>, double, int64>::Type>::Type;

template <class Rule>
struct Scan {
  Rule rule;
  Rows result, input;
  int result_size;
  int64 length, chunk;
  Divisor chunks;
  char* states;  // optional: the totals of a finer scan, which are scanned in place
  char* totals;  // optional: for each chunk
  bool finds_totals;

  template <class T>
  TT_INLINE void each(int64 index) const {
    using State = decltype(rule.template term<T>(nullptr, 0, 0));
    static_assert(sizeof(State) <= kLargestRunningTotal);
    int64 row = index;
    const int64 begin = chunks.split(row) * chunk, end = math::at_most(begin + chunk, length);
    const auto x = input[row], y = result[row];
    State *const finer = reinterpret_cast<State*>(states), *sums = reinterpret_cast<State*>(totals);
    const bool continues = !finds_totals && begin > 0;
    State total = continues ? sums[index - 1] : State{};
    TT_NO_UNROLL
    for (int64 i = begin; i < end; ++i) {
      const State term = finer ? finer[row * length + i] : rule.template term<T>(x[i], row, i);
      total = i > begin || continues ? rule.combine(total, term) : term;
      if (finds_totals) continue;
      if (finer) {
        finer[row * length + i] = total;
      } else if (result_size == sizeof(T)) {
        store<typename Rule::template Narrow<T>>(y[i], rule.outcome(total));
      } else {
        store<typename Rule::template Wide<T>>(y[i], rule.outcome(total));
      }
    }
    if (finds_totals) sums[index] = total;
  }
};

struct RunningSum {
  // The result has one of these two types.
  template <class T>
  using Narrow = T;
  template <class T>
  using Wide = Working<T>;

  template <class T>
  TT_INLINE Precise<T> term(const char* address, int64, int64) const {
    return convert<Precise<T>>(read<T>(address));
  }
  template <class P>
  TT_INLINE P combine(P earlier, P later) const {
    return wrapping_sum(earlier, later);
  }
  template <class P>
  TT_INLINE P outcome(P total) const {
    return total;
  }
};

struct RunningProduct : RunningSum {
  template <class P>
  TT_INLINE P combine(P earlier, P later) const {
    return wrapping_product(earlier, later);
  }
};

struct RunningLogSumExp : RunningSum {
  template <class P>
  TT_INLINE P combine(P earlier, P later) const {
    return math::logaddexp(earlier, later);
  }
};

struct RunningExtremePosition {
  template <class T>
  using Narrow = int64;
  template <class T>
  using Wide = int64;
  bool largest;

  template <class T>
  TT_INLINE Placed<Working<T>> term(const char* address, int64, int64 position) const {
    return {convert<Working<T>>(read<T>(address)), position};
  }
  template <class W>
  TT_INLINE Placed<W> combine(Placed<W> earlier, Placed<W> later) const {
    const W x = later.value;
    return x != x || (largest ? x >= earlier.value : x <= earlier.value) ? later : earlier;
  }
  template <class W>
  TT_INLINE int64 outcome(Placed<W> best) const {
    return best.position;
  }
};

// Each step is the map from y to offset + factor * y.
struct Recurrence : RunningSum {
  template <class P>
  struct AffineMap {
    P offset, factor;
  };
  Rows factors;

  template <class T>
  TT_INLINE AffineMap<Precise<T>> term(const char* address, int64 row, int64 i) const {
    using P = Precise<T>;
    return {convert<P>(read<T>(address)), i ? convert<P>(read<T>(factors[row][i])) : P{}};
  }
  template <class P>
  TT_INLINE AffineMap<P> combine(AffineMap<P> earlier, AffineMap<P> later) const {
    return {later.offset + later.factor * earlier.offset, later.factor * earlier.factor};
  }
  template <class P>
  TT_INLINE P outcome(AffineMap<P> total) const {
    return total.offset;
  }
};

}  // namespace tt::cuda
