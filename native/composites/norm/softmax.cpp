#include "composites/norm/softmax.h"

#include "composites/creation/convert.h"
#include "composites/operators.h"
#include "composites/reduce/reduce.h"
#include "core/modes.h"
#include "generated/creation/convert.h"
#include "generated/norm/softmax.h"
#include "generated/pointwise/choose.h"
#include "generated/pointwise/compare.h"
#include "generated/pointwise/exponential.h"
#include "generated/reduce/reduce.h"
#include "generated/shape/reshape.h"
#include "rules/loss/losses.h"

namespace tt::ops {
namespace {

// Each class's log-probability, times its weight.
Tensor weighted_logs(const Tensor& logs, const Tensor& weight) {
  if (!weight) return logs;
  Ints sizes(logs.rank() - rules::class_dim(logs.rank()), 1);
  sizes[0] = weight.numel();
  return logs * reshape(weight, sizes);
}

}  // namespace

Tensor softmax_gradient(const Tensor& grad, const Tensor& result, int64 dim, bool logged) {
  if (!modes.grad_enabled) return softmax_backward(grad, result, dim, logged);
  if (logged) return grad - exp(result) * sum(grad, Ints{dim}, true);
  return (grad - sum(grad * result, Ints{dim}, true)) * result;
}

Tensor class_losses_gradient(const Tensor& grad, const Tensor& input, const Tensor& target,
                             const Tensor& weight, int64 ignore_index, bool from_logits) {
  const bool fused = from_logits && !modes.grad_enabled;
  const Tensor found = class_losses_backward(grad, input, target, weight, ignore_index, fused);
  if (fused || !from_logits) return found;
  const int64 dim = rules::class_dim(input.rank());
  return found - softmax(input, dim) * sum(found, Ints{dim}, true);
}

Tensor reduced_loss(const Tensor& losses, const std::string& reduction) {
  return reduction == "none" ? losses : reduction == "sum" ? sum(losses) : mean(losses);
}

Tensor reduced_by_weight(const Tensor& losses, const Tensor& weights,
                         const std::string& reduction) {
  return reduction == "mean" ? sum(losses) / sum(weights) : reduced_loss(losses, reduction);
}

void require_constant(const Tensor& tensor, const char* what) {
  require(!tensor || !tensor.requires_grad() || !modes.grad_enabled, ErrorKind::Gradient,
          "has no gradient for '", what, "'; pass it with .detach()");
}

Tensor indexed_loss(const Tensor& input, const Tensor& target, const Tensor& weight,
                    int64 ignore_index, const std::string& reduction, bool from_logits) {
  require_constant(weight, "weight");
  const Results each = class_losses(input, target, weight, ignore_index, from_logits);
  return converted(reduced_by_weight(each[0], each[1], reduction), input.type());
}

Tensor cross_entropy_of(const Tensor& input, const Tensor& target, const Tensor& weight,
                        int64 ignore_index, const std::string& reduction, double smoothing) {
  const bool indexed = kInteger.may_be(target.dtype());
  if (indexed && smoothing == 0)
    return indexed_loss(input, target, weight, ignore_index, reduction, true);
  const int64 dim = rules::class_dim(input.rank());
  const double share = smoothing / double(input.size(dim) ? input.size(dim) : 1);
  const Tensor logs = log_softmax(widened(input), dim), weights = weight ? widened(weight) : weight;
  if (!indexed) {
    require(ignore_index < 0, ErrorKind::Value, "ignore_index needs a target of class indices");
    const Tensor wanted =
        smoothing == 0 ? widened(target) : widened(target) * (1 - smoothing) + share;
    const Tensor losses = -sum(weighted_logs(logs, weights) * wanted, Ints{dim});
    return converted(reduced_loss(losses, reduction), input.type());
  }
  require_constant(weight, "weight");
  const Results each = class_losses(logs, target, weights, ignore_index, false);
  const Tensor ignored = eq(to(target, DType::Int64), ignore_index);
  const Tensor uniform = where(ignored, 0, sum(weighted_logs(logs, weights), Ints{dim}));
  const Tensor losses = each[0] * (1 - smoothing) - uniform * share;
  return converted(reduced_by_weight(losses, each[1], reduction), input.type());
}

}  // namespace tt::ops
