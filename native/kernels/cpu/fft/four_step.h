// The four-step FFT. Only batches use SIMD and threads, so one long transform is reshaped into
// batches of short ones.
#pragma once

#include "kernels/cpu/fft/pass.h"

namespace tt::cpu {

// False, with nothing done, unless the pass is along a long last dim.
bool transform_long_sequences(const Tensor& to, const Tensor& from, const FourierPass& pass);

}  // namespace tt::cpu
