// One kernel for every reduction. A fold says what a total starts as, what each element
// contributes, how totals combine, and what becomes of the last.
#pragma once

#include "kernels/cuda/device/arithmetic.h"
#include "kernels/cuda/device/elements.h"
#include "kernels/cuda/device/teams.h"
#include "kernels/formulas/logarithm.h"

namespace tt::cuda {

inline constexpr int kLargestTotal = 16;

// A long reduction is cut into pieces, whose totals a second launch combines.
template <class Fold>
struct Reduce {
  Fold fold;
  Elements starts, within;
  Divisor results;
  int64 length, piece;
  char* result;
  int result_size;
  const char* centers;  // optional: a Computed<T> for each result
  char* totals;         // by piece, then by result; null for one piece
  bool reads_totals;

  template <class T>
  TT_INLINE void together(const Team& team) const {
    using W = Working<T>;
    int64 part = team.index;
    const int64 index = results.split(part), begin = part * piece;
    const int64 count = math::at_most(piece, length - begin);
    const W center = centers ? reinterpret_cast<const W*>(centers)[index] : W{};
    auto total = fold.template start<W>();
    using Total = decltype(total);
    static_assert(sizeof(Total) <= kLargestTotal);
    const auto take = [&](const char* address, int64 position) {
      total = fold.combine(total, Total(fold.term(convert<W>(read<T>(address)), center, position)));
    };
    if (reads_totals) {
      team.share(count, [&](int64 i) {
        total = fold.combine(total, reinterpret_cast<Total*>(totals)[i * results.value + index]);
      });
    } else if (const char* start = starts[index]; within.inner_axes == 0) {
      team.sweep(count,
                 [&](int64 i) { take(start + (begin + i) * within.outer_stride, begin + i); });
    } else {
      team.share(count, [&](int64 i) { take(start + within.offset(begin + i), begin + i); });
    }
    total = team.total(total, [&](Total a, Total b) { return fold.combine(a, b); });
    if (!team.leads()) return;
    if (totals && !reads_totals) {
      reinterpret_cast<Total*>(totals)[team.index] = total;
    } else if (auto value = fold.finish(total, center); result_size == sizeof value) {
      reinterpret_cast<decltype(value)*>(result)[index] = value;
    } else {
      store<T>(result + index * sizeof(T), value);
    }
  }
};

struct Adding {
  template <class W>
  TT_INLINE W start() const {
    return W{};
  }
  template <class Total>
  TT_INLINE Total combine(Total a, Total b) const {
    return wrapping_sum(a, b);
  }
  template <class Total, class W>
  TT_INLINE Total finish(Total total, W) const {
    return total;
  }
};

template <class W>
TT_INLINE W divided(W total, double divisor) {
  if constexpr (is_complex<W>) {
    return {divided(total.real, divisor), divided(total.imag, divisor)};
  } else {
    return is_integer<W> || divisor == 1 ? total : W(total / divisor);
  }
}

// With centers, the mean of the distances from them is added back.
struct Sum : Adding {
  double divisor;
  bool skips_nan;

  template <class W>
  TT_INLINE W term(W x, W center, int64) const {
    return skips_nan && x != x ? W{} : x - center;
  }
  template <class W>
  TT_INLINE W finish(W total, W center) const {
    return divided(total, divisor) + center;
  }
};

struct Product : Adding {
  template <class W>
  TT_INLINE W start() const {
    return cast<W>(1);
  }
  template <class W>
  TT_INLINE W term(W x, W, int64) const {
    return x;
  }
  template <class W>
  TT_INLINE W combine(W a, W b) const {
    return wrapping_product(a, b);
  }
};

struct Extreme : Adding {
  bool largest;

  template <class W>
  TT_INLINE W start() const {
    if constexpr (is_floating<W>) {
      return largest ? -math::infinity<W>() : math::infinity<W>();
    } else {
      return W((uint64(1) << 63) - !largest);
    }
  }
  template <class W>
  TT_INLINE W term(W x, W, int64) const {
    return x;
  }
  template <class W>
  TT_INLINE W combine(W a, W b) const {
    return largest ? math::maximum(a, b) : math::minimum(a, b);
  }
};

struct ExtremePosition {
  bool largest;

  template <class W>
  TT_INLINE Placed<W> start() const {
    return {Extreme{{}, largest}.start<W>(), int64(~uint64(0) >> 1)};
  }
  template <class W>
  TT_INLINE Placed<W> term(W x, W, int64 position) const {
    return {x, position};
  }
  template <class W>
  TT_INLINE Placed<W> combine(Placed<W> a, Placed<W> b) const {
    const bool a_is_nan = a.value != a.value, b_is_nan = b.value != b.value;
    if (a.value == b.value || (a_is_nan && b_is_nan)) return a.position < b.position ? a : b;
    return a_is_nan || (largest ? a.value > b.value : a.value < b.value) ? a : b;
  }
  template <class W>
  TT_INLINE int64 finish(Placed<W> best, W) const {
    return best.position;
  }
};

struct NonZeroCount : Adding {
  template <class W>
  TT_INLINE int64 start() const {
    return 0;
  }
  template <class W>
  TT_INLINE int64 term(W x, W, int64) const {
    return x != 0;
  }
};

struct Truth : NonZeroCount {
  int64 needed;

  template <class W>
  TT_INLINE bool finish(int64 count, W) const {
    return count >= needed;
  }
};

// The centers are the largest elements.
struct LogSumExp : Adding {
  template <class W>
  TT_INLINE W term(W x, W center, int64) const {
    return math::exp(x - (math::isinf(center) ? 0 : center));
  }
  template <class W>
  TT_INLINE W finish(W total, W center) const {
    return math::log(total) + (math::isinf(center) ? 0 : center);
  }
};

struct Squares : Adding {
  double divisor;
  bool root;

  template <class W>
  TT_INLINE Real<W> start() const {
    return 0;
  }
  template <class W>
  TT_INLINE Real<W> term(W x, W center, int64) const {
    return math::real_part((x - center) * math::conj(x - center));
  }
  template <class R, class W>
  TT_INLINE R finish(R total, W) const {
    return root ? math::sqrt(divided(total, divisor)) : divided(total, divisor);
  }
};

// For any order but 0 and 2.
struct Norm {
  double order;

  TT_INLINE bool is_plain() const { return order == 1 || math::isinf(order); }
  template <class W>
  TT_INLINE Real<W> start() const {
    return order < 0 && math::isinf(order) ? math::infinity<Real<W>>() : 0;
  }
  template <class W>
  TT_INLINE Real<W> term(W x, W, int64) const {
    return is_plain() ? math::abs(x) : power(math::abs(x), Real<W>(order));
  }
  template <class R>
  TT_INLINE R combine(R a, R b) const {
    return !math::isinf(order) ? a + b : order > 0 ? math::maximum(a, b) : math::minimum(a, b);
  }
  template <class R, class W>
  TT_INLINE R finish(R total, W) const {
    return is_plain() ? total : R(power(double(total), 1 / order));
  }
};

}  // namespace tt::cuda
