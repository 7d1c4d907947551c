// The Cholesky factorisation. `info` is LAPACK's.
#pragma once

#include "core/tensor.h"

namespace tt::cpu {

void factor_cholesky(const Tensor& factor, const Tensor& info, const Tensor& input, bool upper,
                     bool check);

}  // namespace tt::cpu
