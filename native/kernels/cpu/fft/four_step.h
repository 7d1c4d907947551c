// Only a batch of lines is vectorised and shared out, so a long line is folded into one.
#pragma once

#include "kernels/cpu/fft/pass.h"

namespace tt::cpu {

// False, with nothing done, unless the pass is along a long last dim.
bool transform_long_lines(const Tensor& to, const Tensor& from, const FourierPass& pass);

}  // namespace tt::cpu
