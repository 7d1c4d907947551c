#include "composites/loss/margins.h"

#include "composites/creation/convert.h"
#include "composites/norm/softmax.h"
#include "composites/operators.h"
#include "composites/reduce/reduce.h"
#include "composites/values.h"
#include "generated/creation/convert.h"
#include "generated/creation/creation.h"
#include "generated/index/index.h"
#include "generated/pointwise/choose.h"
#include "generated/pointwise/compare.h"
#include "generated/reduce/reduce.h"
#include "generated/reduce/scan.h"
#include "generated/shape/reshape.h"
#include "generated/sort/sort.h"

namespace tt::ops {
namespace {

Tensor as_rows(const Tensor& scores) { return reshape(scores, {-1, scores.size(-1)}); }

}  // namespace

Tensor hinge_embedding_losses(const Tensor& input, const Tensor& target, double margin) {
  const Tensor labels = to(target.without_history(), computed_dtype(input.dtype()));
  return where(eq(labels, 1), 0, clamp(margin - input, 0)) + where(eq(labels, -1), 0, input);
}

Tensor multi_margin(const Tensor& input, const Tensor& target, int64 power, double margin,
                    const Tensor& weight, const std::string& reduction) {
  const Tensor x = as_rows(widened(input)), classes = reshape(target, {-1, 1});
  require_within(target, 0, x.size(1) - 1, "target");
  const Tensor gaps = scatter(x + (margin - gather(x, 1, classes)), 1, classes, zeros_like(x));
  const Tensor excess = where(le(gaps, 0), 0, gaps);
  Tensor losses = mean(power == 1 ? excess : excess * excess, Ints{1});
  if (weight) losses = losses * index_select(widened(weight), 0, reshape(target, {-1}));
  return converted(reduced_loss(reshape(losses, target.sizes()), reduction), input.type());
}

// The loss is linear in each score, with the number of violated pairs that it is in as its slope.
// Sorting counts those without forming the pairs.
Tensor multilabel_margin(const Tensor& input, const Tensor& target, const std::string& reduction) {
  const Tensor x = as_rows(to(input, DType::Float64)), listed = as_rows(target);
  const int64 count = x.size(1);
  require_within(target, -1, count - 1, "target");
  const Tensor in_use = eq(cumsum(lt(listed, 0), 1), 0), classes = where(in_use, listed, 0);
  const Tensor is_other = eq(scatter_add(zeros_like(x), 1, classes, to(in_use, x.dtype())), 0);
  const Tensor bars = gather(x, 1, classes) - 1;

  const double infinity = __builtin_inf();
  const Tensor others = where(is_other, x.without_history(), -infinity);
  const Tensor limits = where(in_use, bars.without_history(), infinity);
  const Tensor above_each_bar = count - search_sorted(sort(others)[0], limits, true);
  const Tensor below_each_other = search_sorted(sort(limits)[0], others, false);
  const auto total = [&](const Tensor& scores, const Tensor& pairs) {
    return sum(where(eq(pairs, 0), 0, scores) * to(pairs, x.dtype()), Ints{1});
  };
  const Tensor losses = (total(x, below_each_other) - total(bars, above_each_bar)) / count;
  return converted(reduced_loss(input.rank() == 2 ? losses : squeeze(losses), reduction),
                   input.type());
}

}  // namespace tt::ops
