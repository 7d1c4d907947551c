#include "composites/index/embedding.h"

#include "composites/creation/convert.h"
#include "composites/operators.h"
#include "composites/shape/view.h"
#include "generated/creation/convert.h"
#include "generated/creation/creation.h"
#include "generated/index/index.h"
#include "generated/index/subscript.h"
#include "generated/pointwise/arithmetic.h"
#include "generated/pointwise/choose.h"
#include "generated/pointwise/compare.h"
#include "generated/reduce/moments.h"
#include "generated/reduce/reduce.h"
#include "generated/shape/reshape.h"
#include "generated/shape/view.h"

namespace tt::ops {

const Tensor& with_rows_bounded(const Tensor& weight, const Tensor& input,
                                std::optional<double> max_norm, double norm_type) {
  if (!max_norm || weight.numel() == 0) return weight;
  const Tensor table = weight.without_history(), index = flatten(input);
  const Tensor rows = to(index_select(table, 0, index), computed_dtype(weight.dtype()));
  const Tensor norms = norm(rows, norm_type, Ints{1}, true);
  const Tensor scales = where(gt(norms, *max_norm), *max_norm / (norms + 1e-7), 1.0);
  index_copy_(table, 0, index, to(rows * to(scales, rows.dtype()), weight.dtype()));
  return weight;
}

Tensor embedding_gradient(const Tensor& grad, const Tensor& input, const TensorType& weight,
                          std::optional<int64> padding_idx, bool scale_grad_by_freq) {
  Tensor rows = grad;
  if (scale_grad_by_freq) {
    const Tensor counts = constant(
        {.device = input.device(), .dtype = DType::Int64, .shape = {weight.shape[0]}}, false);
    put_picked_(counts, {input}, {0}, as_tensor_like(1, counts), true);
    rows = grad / unsqueeze(to(take(counts, input), grad.dtype()), -1);
  }
  const Tensor table = put_picked_(zeros_of(weight), {input}, {0}, rows, true);
  if (padding_idx) zero_(select(table, 0, *padding_idx));
  return table;
}

Tensor one_hot_rows(const Tensor& classes, int64 num_classes) {
  if (num_classes < 0) {
    const int64 largest = item(amax(classes)).as<int64>();
    require(largest >= 0 && largest < -Size::kLowest, ErrorKind::Index, "class ", largest,
            " is out of range");
    num_classes = largest + 1;
  }
  TensorType type{.device = classes.device(), .dtype = DType::Int64, .shape = classes.shape()};
  type.shape.emplace_back(num_classes);
  return scatter_value_(zeros_of(type), -1, unsqueeze(classes, -1), 1);
}

}  // namespace tt::ops
