// Twiddle factors: the multiplications by roots of unity that join short transforms into a long
// one.
#pragma once

#include "core/tensor.h"

namespace tt::cpu {

// All tensors are contiguous and complex. `inverse` turns the sign of the exponent to plus.

Complex<double> root_of_unity(int64 power, int64 order, bool inverse);

// Bluestein's: element k is the root of twice the length to the power k².
void fill_chirp(const Tensor& sequence, bool inverse);

// Element by element, for as many as `factors` has. `to` may be `from`.
void multiply(const Tensor& to, const Tensor& from, const Tensor& factors);

// Multiplies element (j, k) of each matrix by the root of its size to the power j k.
void twiddle(const Tensor& matrices, bool inverse);

// A real signal's even and odd samples are one complex signal of half the length. Between that
// one's transform and the real one's half spectrum, which is one longer, this gives either from the
// other.
void convert_halves(const Tensor& to, const Tensor& from, bool inverse, double scale);

}  // namespace tt::cpu
