#pragma once

#include <cmath>

#include "core/tensor.h"
#include "rules/fft/fft.h"

namespace tt::cpu {

// The transforms of all sequences along one dim.
struct FourierPass {
  Transform kind;
  int64 dim, length;  // of the whole signal
  bool inverse;
  FourierDivisor divisor;

  double scale() const { return std::pow(double(length), int(divisor) / -2.0); }
};

// `to` is contiguous, and may be `from`.
void run_pass(const Tensor& to, const Tensor& from, const FourierPass& pass);

}  // namespace tt::cpu
