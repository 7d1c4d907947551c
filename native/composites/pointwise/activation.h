#pragma once

#include "core/generator.h"
#include "core/value.h"

namespace tt::ops {

// Second derivatives.
Tensor gelu_curvature(const Tensor& x);
Tensor tanh_gelu_curvature(const Tensor& x);
Tensor silu_curvature(const Tensor& x);
Tensor mish_curvature(const Tensor& x);
Tensor sigmoid_slope(const Tensor& x);

Tensor gated_halves(const Tensor& input, int64 dim);
Tensor sloped_by_channel(const Tensor& input, const Tensor& weight);
Tensor sloped_at_random(const Tensor& input, double lower, double upper, Generator* generator);
// One draw serves all of the last `shared` dims.
Tensor dropped_out(const Tensor& input, double p, bool training, int shared, Generator* generator);

}  // namespace tt::ops
