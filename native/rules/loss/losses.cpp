#include "rules/loss/losses.h"

#include "rules/dtypes.h"

namespace tt::rules {
namespace {

void require_class_weight(const Shape& input, int64 dim, const Shape* weight) {
  if (!weight) return;
  require_rank(*weight, 1, "weight");
  matched(input, dim, *weight, 0);
}

Shape without_classes(Shape input, const Shape* weight) {
  require_least_rank(input, 1, "input");
  const int dim = position(input, input.size() > 1 || has_variadic(input) ? 1 : 0);
  require_class_weight(input, dim, weight);
  input.erase(dim);
  return input;
}

void require_scores(const Shape& input) {
  require(rank_of(input) <= 2 && !dim_at(input, -1).size.is(0), ErrorKind::Shape,
          "'input' must be (classes) or (batch, classes), with some classes, but has shape ",
          input);
}

}  // namespace

std::string loss_reduction(std::optional<bool> size_average, std::optional<bool> reduce,
                           const std::string& reduction) {
  if (!size_average && !reduce) return reduction;
  return !reduce.value_or(true) ? "none" : size_average.value_or(true) ? "mean" : "sum";
}

Shape indexed_samples(const Shape& input, const TensorType& target, const Shape* weight) {
  accepted_dtype(target.dtype, kInteger, "target");
  const Shape samples = without_classes(input, weight);
  try {
    return same(samples, target.shape);
  } catch (const Error&) {
    fail(ErrorKind::Shape, "'target' has shape ", target.shape, ", expected ", samples,
         "\n  that is 'input' ", input, " without dim ", class_dim(input.size()),
         ", which holds the classes");
  }
}

Shape class_samples(const TensorType& input, const TensorType& target, const Shape* weight) {
  const bool indices =
      target.dtype.must_be(kIntegral) || rank_of(target.shape) != rank_of(input.shape);
  if (indices) return indexed_samples(input.shape, target, weight);
  agreed_dtype(input.dtype, target.dtype);
  return without_classes(same(input.shape, target.shape), weight);
}

Shape margin_samples(const Shape& input, const Shape& target, const Shape* weight) {
  require_scores(input);
  require_class_weight(input, -1, weight);
  if (!target.empty()) require_rank(target, 1, "target");
  const Dim samples = matched(input.size() == 2 ? input : Shape{Dim(1)}, 0, target, 0);
  return target.empty() ? Shape() : Shape{samples};
}

Shape multilabel_samples(const Shape& input, const Shape& target) {
  require_scores(input);
  const Shape scores = same(input, target);
  return scores.size() == 2 ? Shape{scores[0]} : Shape();
}

}  // namespace tt::rules
