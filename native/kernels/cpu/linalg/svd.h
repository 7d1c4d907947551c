// Singular values, and singular vectors unless `u` and `vh` are absent.
#pragma once

#include "core/tensor.h"

namespace tt::cpu {

// The sizes of `u` and `vh` say whether they are full.
void compute_svd(const Tensor& u, const Tensor& values, const Tensor& vh, const Tensor& input);

}  // namespace tt::cpu
