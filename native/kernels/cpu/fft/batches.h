#pragma once

#include "kernels/cpu/fft/pass.h"

namespace tt::cpu {

// False, with nothing done, unless the pass has many short sequences.
bool transform_with_simd(const Tensor& to, const Tensor& from, const FourierPass& pass);

}  // namespace tt::cpu
