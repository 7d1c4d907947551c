// Twiddle factors: the multiplications by roots of unity that join short transforms into a long
// one.
#pragma once

#include "core/tensor.h"

namespace tt::cpu {

// All tensors are contiguous and complex. `inverse` turns the sign of the exponent to plus.

Complex<double> root_of_unity(int64 power, int64 order, bool inverse);

// The chirp of Bluestein's algorithm: element k is w^(k²), where w is the root of unity whose order
// is twice the length.
void fill_chirp(const Tensor& sequence, bool inverse);

// Element by element, for as many as `factors` has. `to` may be `from`.
void multiply(const Tensor& to, const Tensor& from, const Tensor& factors);

// Multiplies element (j, k) of each matrix by the root of its size to the power j k.
void twiddle(const Tensor& matrices, bool inverse);

// A real signal can be read as a complex one of half the length, with the even samples as real
// parts and the odd ones as imaginary parts. This converts, in either direction, between that
// complex signal's transform and the real signal's half spectrum, which is one point longer.
void convert_halves(const Tensor& to, const Tensor& from, bool inverse, double scale);

}  // namespace tt::cpu
