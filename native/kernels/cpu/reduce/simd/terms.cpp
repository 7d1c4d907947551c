// What comes before and after the combining in a reduction.
#include "kernels/cpu/reduce/fold.h"
#include "kernels/cpu/simd/fold_row.h"
#include "kernels/cpu/simd/loop.h"
#include "kernels/formulas/complex.h"
#include "kernels/formulas/pointwise/logarithm.h"
#include "kernels/formulas/pointwise/power.h"
#include "kernels/formulas/reduce/deviation.h"

namespace tt::cpu::TT_ISA {
namespace {

template <class T>
TT_INLINE T finite_or_zero(T x) {
  return math::isinf(x) ? T(0) : x;
}

template <Term kTerm, class T>
TT_INLINE auto term_of(T x, T center, int64 position, Real<T> exponent) {
  if constexpr (kTerm == Term::NanAsZero) {
    return x != x ? T{} : x;
  } else if constexpr (kTerm == Term::Scaled) {
    if constexpr (is_complex<T>)
      return T{x.real * exponent, x.imag * exponent};
    else
      return x * exponent;
  } else if constexpr (kTerm == Term::IsNonZero) {
    return x != 0;
  } else if constexpr (kTerm == Term::Magnitude) {
    return math::abs(x);
  } else if constexpr (kTerm == Term::Power) {
    const Real<T> size = math::abs(x), floor = math::at_most(size, math::least_normal<Real<T>>());
    return math::at_least(math::pow_of_magnitude(size, exponent), floor);
  } else if constexpr (kTerm == Term::SquaredDistance) {
    return math::real_part((x - center) * math::conj(x - center));
  } else if constexpr (kTerm == Term::Difference) {
    return x - center;
  } else if constexpr (kTerm == Term::ShiftedExp) {
    return math::exp(x - finite_or_zero(center));
  } else {
    return (x == center) | (x != x) ? position : __INT64_MAX__;
  }
}

template <Term kTerm, class T, class Total>
void make_terms(void* packed, const FoldBlock& block, const TermContext& context) {
  constexpr bool kCentered = kTerm >= Term::SquaredDistance;
  const T* centers = kCentered ? static_cast<const T*>(context.centers) : nullptr;
  const Real<T> exponent = cast<Real<T>>(context.exponent);
  const int64 count = block.columns, first = context.first_position;
  for (int64 row = 0; row < block.rows; ++row) {
    const T* x = reinterpret_cast<const T*>(block.data) + row * block.row_stride;
    Total* to = static_cast<Total*>(packed) + row * count;
    if (centers && !context.along_rows) {
      TT_INDEPENDENT
      for (int64 i = 0; i < count; ++i) {
        to[i] = term_of<kTerm>(x[i], centers[i], first + row, exponent);
      }
    } else {
      const T center = centers ? centers[row] : T{};
      TT_INDEPENDENT
      for (int64 i = 0; i < count; ++i) to[i] = term_of<kTerm>(x[i], center, first + i, exponent);
    }
  }
}

template <Term kTerm, class T>
void add_terms_to_rows(void* totals, const FoldBlock& block, const TermContext& context) {
  for (int64 row = 0; row < block.rows; ++row) {
    const T* x = reinterpret_cast<const T*>(block.data) + row * block.row_stride;
    const T center = context.centers ? static_cast<const T*>(context.centers)[row] : 0;
    fold_row_into<Combine::Add>(static_cast<T*>(totals) + row, 0, block.columns, [=](auto at) {
      const auto value = at(x);
      if constexpr (kTerm == Term::NanAsZero) {
        return value == value ? value : decltype(value){};
      } else if constexpr (kTerm == Term::Difference) {
        return value - center;
      } else {
        return (value - center) * (value - center);
      }
    });
  }
}

template <class T>
TermLoop loop_of(Term term, DType total) {
  if (term == Term::IsNonZero) {
    return total == DType::UInt8 ? make_terms<Term::IsNonZero, T, uint8>
                                 : make_terms<Term::IsNonZero, T, int64>;
  }
  if constexpr (!is_complex<T>) {
    if (term == Term::MatchPosition) return make_terms<Term::MatchPosition, T, int64>;
  }
  if constexpr (is_floating<T>) {
    if (term == Term::ShiftedExp) return make_terms<Term::ShiftedExp, T, T>;
  }
  if constexpr (!is_integer<T>) {
    if (term == Term::NanAsZero) return make_terms<Term::NanAsZero, T, T>;
    if (term == Term::Scaled) return make_terms<Term::Scaled, T, T>;
    if (term == Term::Magnitude) return make_terms<Term::Magnitude, T, Real<T>>;
    if (term == Term::Power) return make_terms<Term::Power, T, Real<T>>;
    if (term == Term::SquaredDistance) return make_terms<Term::SquaredDistance, T, Real<T>>;
    if (term == Term::Difference) return make_terms<Term::Difference, T, T>;
  }
  fail_without_kernel(dtype_of<T>);
}

template <class T>
void finish_totals(void* totals, int64 count, Finish finish, const void* centers, double divisor,
                   double exponent) {
  T* __restrict total = static_cast<T*>(totals);
  const T* __restrict center = static_cast<const T*>(centers);
  if (divisor != 1) {
    Real<T>* part = reinterpret_cast<Real<T>*>(total);
    for (int64 i = 0; i < count * (is_complex<T> ? 2 : 1); ++i) part[i] = part[i] / divisor;
  }
  if (finish == Finish::PlusCenter) {
    for (int64 i = 0; i < count; ++i) total[i] += center[i];
  }
  if constexpr (is_floating<T>) {
    if (finish == Finish::LogPlusCenter) {
      for (int64 i = 0; i < count; ++i) total[i] = math::log(total[i]) + finite_or_zero(center[i]);
    } else if (finish == Finish::Root && exponent == 2) {
      for (int64 i = 0; i < count; ++i) total[i] = math::sqrt(total[i]);
    } else if (finish == Finish::Root) {
      for (int64 i = 0; i < count; ++i) total[i] = T(__builtin_pow(total[i], 1 / exponent));
    }
  }
}

template <class T>
bool mark_out_of_range(void* totals, int64 count, int64 terms) {
  T* total = static_cast<T*>(totals);
  const T least = T(terms) * math::least_exact_square<T>();
  const auto is_exact = [=](T x) { return (x == 0) | ((x >= least) & math::isfinite(x)); };
  int marked = 0;
  for (int64 i = 0; i < count; ++i) marked |= !is_exact(total[i]);
  for (int64 i = 0; marked && i < count; ++i) {
    if (!is_exact(total[i])) total[i] = math::not_a_number<T>();
  }
  return marked;
}

template <class T>
bool any_not_finite(void* totals, int64 count, int64) {
  const Real<T>* part = static_cast<Real<T>*>(totals);
  int found = 0;
  for (int64 i = 0; i < count * (is_complex<T> ? 2 : 1); ++i) found |= !math::isfinite(part[i]);
  return found;
}

}  // namespace

RangeLoop finiteness_loop(DType total) {
  return visit<kInexact - kHalf>(total, []<class T>() -> RangeLoop { return any_not_finite<T>; });
}

RangeLoop range_loop(DType total) {
  return total == DType::Float32 ? mark_out_of_range<float> : mark_out_of_range<double>;
}

TermLoop term_loop(Term term, DType element, DType total) {
  constexpr DTypes kCompiled = kWorking & kCompiledDTypes;
  if (!kCompiled.may_be(element) && !kIsBaseline) return baseline::term_loop(term, element, total);
  return visit<kCompiled>(element, [&]<class T>() { return loop_of<T>(term, total); });
}

TermLoop row_sum_loop(Term term, DType element) {
  if (!kFloating.may_be(element)) return nullptr;
  return visit<kFloating - kHalf>(element, [=]<class T>() -> TermLoop {
    if (term == Term::NanAsZero) return add_terms_to_rows<Term::NanAsZero, T>;
    if (term == Term::Difference) return add_terms_to_rows<Term::Difference, T>;
    return term == Term::SquaredDistance ? add_terms_to_rows<Term::SquaredDistance, T> : nullptr;
  });
}

FinishLoop finish_loop(DType total) {
  return visit<kInexact - kHalf>(total, []<class T>() -> FinishLoop { return finish_totals<T>; });
}

}  // namespace tt::cpu::TT_ISA
