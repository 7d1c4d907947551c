// The four-step FFT. Only batches use SIMD and threads, so one long transform is reshaped into
// batches of short ones.
#pragma once

#include "kernels/cpu/fft/pass.h"

namespace tt::cpu {

// For a pass along a long last dim. For any other it does nothing and gives false.
bool transform_long_sequences(const Tensor& to, const Tensor& from, const FourierPass& pass);

}  // namespace tt::cpu
