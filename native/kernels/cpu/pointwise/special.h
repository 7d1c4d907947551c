// Special functions, mostly SciPy's, computed in double and rounded once. A `name` is one that
// `scipy.special.cython_special` exports.
#pragma once

#include "core/value.h"

namespace tt::cpu {

void special(const Tensor& result, const char* name, const Tensor& input);
// I of order 0 or 1.
void modified_bessel(const Tensor& result, const Tensor& input, int order);
void airy_function(const Tensor& result, const Tensor& input);
void spherical_bessel(const Tensor& result, const Tensor& input);

// The regularised one.
void incomplete_gamma(const Tensor& result, const Tensor& shape, const Tensor& point, bool upper);

// By its recurrence. `family` is Chebyshev's 't', 'u', 'v' or 'w', Hermite's 'h' or the
// probabilists' 'e', Laguerre's 'l' or Legendre's 'p'. A `shifted` one is taken at 2x - 1.
void orthogonal_polynomial(const Tensor& result, char family, const Operand& x, const Operand& n,
                           bool shifted);

}  // namespace tt::cpu
