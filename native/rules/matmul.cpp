#include "rules/matmul.h"

namespace tt::rules {
namespace {

bool is_vector(const Shape& shape) { return shape.size() == 1 && !shape[0].run; }

}  // namespace

Shape matrix_product(const Shape& input, const Shape& other) {
  require_least_rank(input, 1, "input");
  require_least_rank(other, 1, "other");
  matched(input, -1, other, is_vector(other) ? -1 : -2);
  if (is_vector(other)) return drop_last(input, 1);
  // This holds for `*batch n` too, whether or not the run is empty.
  if (other.size() == 2) return drop_last(input, 1) + take_last(other, 1);
  if (is_vector(input)) return drop_last(other, 2) + take_last(other, 1);
  return broadcast_batches(input, 2, other, 2) + Shape{dim_at(input, -2), dim_at(other, -1)};
}

}  // namespace tt::rules
