// The LDL factorisation (Bunch-Kaufman) and its solver. Pivots and `info` are LAPACK's.
#pragma once

#include "core/tensor.h"

namespace tt::cpu {

void factor_ldl(const Tensor& factors, const Tensor& pivots, const Tensor& info,
                const Tensor& input, bool hermitian, bool check);
void substitute_ldl(const Tensor& result, const Tensor& factors, const Tensor& pivots,
                    const Tensor& sides, bool hermitian);

}  // namespace tt::cpu
