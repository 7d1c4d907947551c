#include "kernels/cpu/pointwise/series.h"

#include "kernels/cpu/simd/loop.h"
#include "kernels/formulas/pointwise/exponential.h"
#include "kernels/formulas/pointwise/gamma.h"

namespace tt::cpu::TT_ISA {
namespace {

#define TT_FOR_EACH_POINT TT_INDEPENDENT for (int64 i = 0; i < count; ++i)

// DLMF 8.7.1, whose sum is kept as a fraction to spare a division for each term. With these bounds
// neither part overflows, and the terms that are left out are below the last place.
void lower_gamma(double* results, const double* a, const double* x, int64 count) {
  double above[kSeriesPoints], below[kSeriesPoints];
  TT_FOR_EACH_POINT above[i] = below[i] = 1;
  for (double k = 34; k >= 1; --k) {
    TT_FOR_EACH_POINT above[i] = math::mul_add(x[i], above[i], below[i] *= a[i] + k);
  }
  TT_FOR_EACH_POINT {
    const double exponent = a[i] * math::log(x[i]) - x[i] - math::lgamma_of_positive(a[i] + 1);
    const bool serves = (a[i] > 0) & (a[i] <= 16) & (x[i] >= 0x1p-10) & (x[i] <= 4);
    const double value = math::at_most(math::exp(exponent) * above[i] / below[i], 1.0);
    results[i] = serves ? value : math::not_a_number<double>();
  }
}

// DLMF 8.7.3, with its first term taken together with the 1 that it nearly cancels. It is for an
// `a` below 1, and `results` holds the lower function for the others.
void upper_gamma_near_zero(double* results, const double* a, const double* x, int64 count) {
  double sum[kSeriesPoints], term[kSeriesPoints];
  TT_FOR_EACH_POINT sum[i] = 0, term[i] = 1;
  for (double n = 1; n < 22; ++n) {
    const double factor = -1 / n;
    TT_FOR_EACH_POINT sum[i] += (term[i] *= x[i] * factor) / (a[i] + n);
  }
  TT_FOR_EACH_POINT {
    const double first = math::expm1(a[i] * math::log(x[i]) - math::lgamma_of_one_plus(a[i]));
    const double value = a[i] < 1 ? -first - (1 + first) * a[i] * sum[i] : 1 - results[i];
    results[i] = (a[i] > 0) & (x[i] > 0) & (x[i] <= 1.1) ? value : math::not_a_number<double>();
  }
}

}  // namespace

void polynomial_by_recurrence(double* value, const double* points, int64 count, char family,
                              int64 degree, bool shifted) {
  double x[kSeriesPoints], before[kSeriesPoints];
  const double slope = __builtin_strchr("uvwh", family) ? 2 : family == 'l' ? -1 : 1;
  const double offset = family == 'v' ? -1 : family == 'w' || family == 'l' ? 1 : 0;
  TT_FOR_EACH_POINT {
    x[i] = shifted ? 2 * points[i] - 1 : points[i];
    value[i] = slope * x[i] + offset;
    // Laguerre's carries the last change instead, which loses less near zero.
    before[i] = family == 'l' ? -x[i] : 1;
  }
  for (double k = 1; k < degree; ++k) {
    if (family == 'l') {
      TT_FOR_EACH_POINT value[i] += before[i] = (k * before[i] - x[i] * value[i]) / (k + 1);
      continue;
    }
    const double rise = family == 'p' ? 2 * k + 1 : family == 'e' ? 1 : 2;
    const double fall = family == 'h' ? 2 * k : family == 'e' || family == 'p' ? k : 1;
    TT_FOR_EACH_POINT {
      const double last = value[i];
      value[i] = rise * x[i] * last - fall * before[i];
      before[i] = last;
    }
    if (family == 'p') {
      TT_FOR_EACH_POINT value[i] /= k + 1;
    }
  }
  // At an infinity the leading term decides.
  const bool odd = degree % 2;
  TT_FOR_EACH_POINT {
    const double leading = !odd ? math::abs(points[i]) : family == 'l' ? -points[i] : points[i];
    value[i] = math::isinf(points[i]) ? leading : value[i];
  }
}

void incomplete_gamma_by_series(double* results, const double* a, const double* x, int64 count,
                                bool upper) {
  lower_gamma(results, a, x, count);
  if (upper) upper_gamma_near_zero(results, a, x, count);
}

#undef TT_FOR_EACH_POINT

}  // namespace tt::cpu::TT_ISA
