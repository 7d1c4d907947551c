#include "composites/pointwise/activation.h"

#include "composites/operators.h"
#include "generated/creation/creation.h"
#include "generated/pointwise/activation.h"
#include "generated/pointwise/exponential.h"
#include "generated/pointwise/trigonometry.h"
#include "generated/random/random.h"
#include "generated/shape/reshape.h"
#include "generated/shape/view.h"
#include "kernels/formulas/pointwise/activations.h"

namespace tt::ops {

using math::kGeluCubic;
using math::kGeluLinear;

Tensor gelu_curvature(const Tensor& x) {
  return math::kNormalPeak * exp(-0.5 * square(x)) * (2 - square(x));
}

Tensor tanh_gelu_curvature(const Tensor& x) {
  const Tensor gate = sigmoid(x * (kGeluLinear + kGeluCubic * square(x)));
  const Tensor rate = kGeluLinear + 3 * kGeluCubic * square(x);
  return gate * (1 - gate) * (2 * rate + x * ((1 - 2 * gate) * square(rate) + 6 * kGeluCubic * x));
}

Tensor silu_curvature(const Tensor& x) { return sigmoid_slope(x) * (2 + x * (1 - 2 * sigmoid(x))); }

Tensor mish_curvature(const Tensor& x) {
  const Tensor rate = sigmoid(x), gate = tanh(-logsigmoid(-x));
  return rate * (1 - square(gate)) * (2 + x * (1 - rate - 2 * gate * rate));
}

Tensor sigmoid_slope(const Tensor& x) { return sigmoid(x) * sigmoid(-x); }

Tensor gated_halves(const Tensor& input, int64 dim) {
  const int64 half = input.size(dim) / 2;
  return narrow(input, dim, 0, half) * sigmoid(narrow(input, dim, half, half));
}

Tensor sloped_by_channel(const Tensor& input, const Tensor& weight) {
  Ints sizes;
  for (int dim = 1; dim < input.rank(); ++dim) sizes.push_back(dim == 1 ? weight.numel() : 1);
  return sloped(input, reshape(weight, sizes));
}

Tensor sloped_at_random(const Tensor& input, double lower, double upper, Generator* generator) {
  return sloped(input, uniform_(empty_like(input), lower, upper, generator));
}

Tensor dropped_out(const Tensor& input, double p, bool training, int shared, Generator* generator) {
  if (!training || p == 0) return input;
  Ints sizes = input.sizes();
  for (int dim = input.rank() - shared; dim < input.rank(); ++dim) sizes[dim] = 1;
  return input * dropout_factors(input, sizes, p, generator);
}

}  // namespace tt::ops
