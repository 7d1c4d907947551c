// One kernel for every reduction. A fold says what a total starts as, what each element
// contributes, how totals combine, and what becomes of the last.
#pragma once

#include "kernels/cuda/device/arithmetic.h"
#include "kernels/cuda/device/elements.h"
#include "kernels/cuda/device/teams.h"
#include "kernels/formulas/pointwise/logarithm.h"
#include "kernels/formulas/reduce/deviation.h"

namespace tt::cuda {

inline constexpr int kLargestTotal = 32;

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

struct Sum : Adding {
  bool skips_nan;

  template <class W>
  TT_INLINE W term(W x, W, int64) const {
    return skips_nan && x != x ? W{} : x;
  }
};

// Subtracts a center, averages, and adds the center back. A GPU cannot go back to redo a sum that
// overflows, so a scaled-down sum is kept beside it.
struct CenteredMean {
  double count;

  template <class W>
  struct Total {
    W plain, shrunk;
  };
  template <class W>
  TT_INLINE static W shrunk(W x) {
    return x * (1 / math::rescaling<Real<W>>());
  }

  template <class W>
  TT_INLINE Total<W> start() const {
    return {};
  }
  template <class W>
  TT_INLINE Total<W> term(W x, W center, int64) const {
    return {x - center, shrunk(x) - shrunk(center)};
  }
  template <class W>
  TT_INLINE Total<W> combine(Total<W> a, Total<W> b) const {
    return {a.plain + b.plain, a.shrunk + b.shrunk};
  }
  template <class W>
  TT_INLINE W finish(Total<W> total, W center) const {
    if (total.plain - total.plain == W{}) return divided(total.plain, count) + center;
    return (divided(total.shrunk, count) + shrunk(center)) * math::rescaling<Real<W>>();
  }
};

struct Multiplying : Adding {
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

// The largest element is passed as the center, and is subtracted so that `exp` cannot overflow.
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

// A sum of squares that neither overflows nor underflows: it is kept at three scales, of which one
// is in range.
struct ScaledSquares {
  double divisor;
  bool root;

  template <class R>
  struct Total {
    R plain, shrunk, grown;
  };
  template <class W>
  TT_INLINE static Real<W> square(W x) {
    return math::real_part(x * math::conj(x));
  }

  template <class W>
  TT_INLINE Total<Real<W>> start() const {
    return {};
  }
  template <class W>
  TT_INLINE Total<Real<W>> term(W x, W center, int64) const {
    return {square(x - center), square(CenteredMean::shrunk(x) - CenteredMean::shrunk(center)),
            square((x - center) * math::rescaling<Real<W>>())};
  }
  template <class R>
  TT_INLINE Total<R> combine(Total<R> a, Total<R> b) const {
    return {a.plain + b.plain, a.shrunk + b.shrunk, a.grown + b.grown};
  }
  template <class R, class W>
  TT_INLINE R finish(Total<R> total, W) const {
    const bool huge = !math::isfinite(total.plain), tiny = math::isfinite(total.grown);
    const R unit = huge ? math::rescaling<R>() : tiny ? 1 / math::rescaling<R>() : 1;
    const R mean = divided(huge ? total.shrunk : tiny ? total.grown : total.plain, divisor);
    return root ? math::sqrt(mean) * unit : mean * unit * unit;
  }
};

// The norms of order 1, infinity and minus infinity, which take no powers.
struct PlainNorm {
  double order;

  template <class W>
  TT_INLINE Real<W> start() const {
    return order < 0 ? math::infinity<Real<W>>() : 0;
  }
  template <class W>
  TT_INLINE Real<W> term(W x, W, int64) const {
    return math::abs(x);
  }
  template <class R>
  TT_INLINE R combine(R a, R b) const {
    return order == 1 ? a + b : order > 0 ? math::maximum(a, b) : math::minimum(a, b);
  }
  template <class R, class W>
  TT_INLINE R finish(R total, W) const {
    return total;
  }
};

// The norm of any other order but 0. Each element is first divided by its center, the magnitude
// that dominates the norm, which keeps the powers in range.
struct PowerNorm : Adding {
  double order;

  template <class W>
  TT_INLINE Real<W> start() const {
    return 0;
  }
  template <class W>
  TT_INLINE Real<W> term(W x, W center, int64) const {
    return power(math::abs(x) / math::real_part(center), Real<W>(order));
  }
  template <class R, class W>
  TT_INLINE R finish(R total, W center) const {
    const R extreme = math::real_part(center);
    if (extreme == 0 || !math::isfinite(extreme)) return extreme;
    return R(extreme * power(double(total), 1 / order));
  }
};

// The total of a fold over `element(i)`, for a kernel that reduces along the way. The whole block
// must call it.
template <class Fold, class C, class Element>
TT_INLINE C folded(const Fold& fold, const Team& team, int64 length, C center,
                   const Element& element) {
  auto total = fold.template start<C>();
  using Total = decltype(total);
  team.sweep(length,
             [&](int64 i) { total = fold.combine(total, fold.term(element(i), center, i)); });
  return fold.finish(team.total(total, [&](Total a, Total b) { return fold.combine(a, b); }),
                     center);
}

}  // namespace tt::cuda
