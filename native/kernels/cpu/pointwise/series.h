// Recurrences and series for special functions. Many points take each step together.
#pragma once

#include "core/numbers.h"
#include "kernels/cpu/isa.h"

namespace tt::cpu {

// The most points that these take. Their results must not overlap their inputs.
inline constexpr int kSeriesPoints = 128;

// As `orthogonal_polynomial`, for a degree of at least 1.
TT_DECLARE_PER_ISA(void polynomial_by_recurrence(double* results, const double* x, int64 count,
                                                 char family, int64 degree, bool shifted);)

// The regularised incomplete gamma function, or NaN where the series does not serve.
TT_DECLARE_PER_ISA(void incomplete_gamma_by_series(double* results, const double* a,
                                                   const double* x, int64 count, bool upper);)

}  // namespace tt::cpu
