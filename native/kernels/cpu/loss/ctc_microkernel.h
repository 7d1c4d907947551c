// The loops of ctc.h that call exp and log.
#pragma once

#include "core/numbers.h"
#include "kernels/cpu/isa.h"

namespace tt::cpu {

// `sum_paths` gives each state the log-sum-exp of `from` at that state, at the one before, and, if
// `skips` is 0 and not -inf, at the one before that. So `from` has two elements before its first.
// `scaled_exp` is for float and double, and may work in place.
TT_DECLARE_PER_ISA(void sum_paths(double* to, const double* from, const double* skips, int64 count);
                   template <class T> void scaled_exp(T* to, const T* from, T scale, int64 count);)

}  // namespace tt::cpu
