#pragma once

#include "kernels/cpu/fft/pass.h"

namespace tt::cpu {

// Transforms many short sequences at once, one in each SIMD lane. For any other pass it does
// nothing and gives false.
bool transform_with_simd(const Tensor& to, const Tensor& from, const FourierPass& pass);

}  // namespace tt::cpu
