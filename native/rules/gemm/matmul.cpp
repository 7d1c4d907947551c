#include "rules/gemm/matmul.h"

namespace tt::rules {
namespace {

bool is_vector(const Shape& shape) { return shape.size() == 1 && !shape[0].variadic; }

}  // namespace

Shape matrix_product(const Shape& input, const Shape& other) {
  require_least_rank(input, 1, "input");
  require_least_rank(other, 1, "other");
  matched(input, -1, other, is_vector(other) ? -1 : -2);
  if (is_vector(other)) return drop_last(input, 1);
  // This holds for `*batch n` too, whether or not `*batch` is empty.
  if (other.size() == 2) return drop_last(input, 1) + take_last(other, 1);
  if (is_vector(input)) return drop_last(other, 2) + take_last(other, 1);
  return broadcast_batches(input, 2, other, 2) + Shape{dim_at(input, -2), dim_at(other, -1)};
}

Shape product_of_ranks(const Shape& input, int input_rank, const char* input_name,
                       const Shape& other, int other_rank, const char* other_name) {
  const Shape a = with_rank(input, input_rank, input_name),
              b = with_rank(other, other_rank, other_name);
  if (input_rank == 3) matched(a, 0, b, 0);
  return matrix_product(a, b);
}

Shape with_addend(const Shape& product, const Shape& addend) {
  Shape result = broadcast_into(product, addend);
  for (int i = 1; i <= result.size() && i <= addend.size(); ++i) {
    Dim& dim = result[result.size() - i];
    if (dim.variadic || addend[addend.size() - i].variadic) break;
    if (!dim.name) dim.name = addend[addend.size() - i].name;
  }
  return result;
}

Shape linear_shape(const Shape& input, const Shape& weight, const Shape* bias) {
  require_least_rank(input, 1, "input");
  const Shape weights = is_vector(weight) ? weight : with_rank(weight, 2, "weight");
  // A layer's weight has a known size even where the checker knows nothing of the input.
  if (input.back().variadic) return Shape::unchecked() + drop_last(weights, 1);
  matched(input, -1, weights, -1);
  const Shape product = drop_last(input, 1) + drop_last(weights, 1);
  return bias ? with_addend(product, *bias) : product;
}

}  // namespace tt::rules
