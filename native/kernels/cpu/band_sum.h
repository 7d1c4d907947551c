#pragma once

#include "kernels/bands.h"

namespace tt::cpu {

// Along `dim`, the weighted sum of each window. For float32, float64, and with no weights int64.
void band_sum(const Tensor& result, const Tensor& input, int64 dim, const Band& band);

}  // namespace tt::cpu
