#include "composites/loss/losses.h"

#include "composites/creation/convert.h"
#include "composites/norm/softmax.h"
#include "composites/operators.h"
#include "composites/reduce/reduce.h"
#include "composites/values.h"
#include "generated/loss/losses.h"
#include "generated/pointwise/choose.h"
#include "generated/pointwise/compare.h"
#include "generated/pointwise/exponential.h"
#include "generated/reduce/moments.h"
#include "generated/reduce/reduce.h"

namespace tt::ops {

Tensor times_if_given(const Tensor& losses, const Tensor& weight) {
  return weight ? losses * weight : losses;
}

Tensor weighted_loss(const Tensor& losses, const Tensor& weight, const std::string& reduction) {
  if (!weight) return reduced_loss(losses, reduction);
  const Tensor wide = widened(losses), weights = converted(weight, wide.type());
  return converted(reduced_by_weight(wide * weights, weights, reduction), losses.type());
}

Tensor logistic_error_gradient(const Tensor& grad, const Tensor& input, const Operand& target,
                               const Operand& positive_weight) {
  if (!positive_weight.is_tensor()) return scaled_difference(sigmoid(input), target, grad, 0);
  const Tensor wanted = as_tensor_like(target, input), positive = positive_weight * wanted;
  return scaled_difference((positive + 1 - wanted) * sigmoid(input), positive, grad, 0);
}

Tensor binary_cross_entropy_of(const Tensor& input, const Tensor& target, const Tensor& weight,
                               const std::string& reduction) {
  require_within(input, 0, 1, "input");
  require_within(target, 0, 1, "target");
  const Tensor losses = probability_error(widened(input), widened(target));
  return converted(
      reduced_loss(times_if_given(losses, weight ? widened(weight) : weight), reduction),
      input.type());
}

Tensor kl_divergence(const Tensor& input, const Tensor& target, const std::string& reduction,
                     bool log_target) {
  const Tensor x = widened(input), y = widened(target);
  const Tensor losses = log_target ? exp(y) * (y - x) : y * (log(where(eq(y, 0), 1, y)) - x);
  const bool by_batch = reduction == "batchmean";
  return converted(by_batch ? sum(losses) / input.size(0) : reduced_loss(losses, reduction),
                   input.type());
}

}  // namespace tt::ops
