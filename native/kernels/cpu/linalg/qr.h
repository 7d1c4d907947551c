// The QR factorisation.
#pragma once

#include "core/tensor.h"

namespace tt::cpu {

// `q` has as many columns as `r` has rows, or no elements.
void factor_qr(const Tensor& q, const Tensor& r, const Tensor& input);
void factor_householder(const Tensor& reflectors, const Tensor& tau, const Tensor& input);

}  // namespace tt::cpu
