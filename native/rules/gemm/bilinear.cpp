#include "rules/gemm/bilinear.h"

namespace tt::rules {

Shape bilinear_shape(const Shape& input1, const Shape& input2, const Shape& weight,
                     const Shape* bias) {
  require_least_rank(input1, 1, "input1");
  require_least_rank(input2, 1, "input2");
  const Shape weights = with_rank(weight, 3, "weight");
  const Dim features = bias ? matched(weights, 0, with_rank(*bias, 1, "bias"), 0) : weights[0];
  const auto batch_of = [&](const Shape& input, int64 dim) {
    if (input.back().variadic) return Shape::unchecked();
    matched(input, -1, weights, dim);
    return drop_last(input, 1);
  };
  const Shape first = batch_of(input1, 1), second = batch_of(input2, 2);
  try {
    return same(first, second) + Shape{features};
  } catch (const Error&) {
    fail(ErrorKind::Shape, "shapes ", input1, " and ", input2,
         " must be equal but for their last dims");
  }
}

}  // namespace tt::rules
