#pragma once

#include "core/tensor.h"
#include "rules/fft/fft.h"

namespace tt::cpu {

// `sizes` are the whole signal's along `dims`, and `input` is already cut or padded to suit them.
// `inverse` turns the sign of the exponent to plus.
void fourier(const Tensor& result, const Tensor& input, Transform kind, const Ints& sizes,
             const Ints& dims, bool inverse, FourierDivisor divisor);

}  // namespace tt::cpu
