#include "rules/reduce/statistics.h"

#include "rules/reduce/reduce.h"

namespace tt::rules {

Shape covariance_shape(const Shape& input) {
  require(rank_of(input) <= 2, ErrorKind::Shape, "'input' must have at most 2 dims, but has shape ",
          input);
  if (input.size() < 2 || input[0].size.is(1)) return {};
  if (input[0].size.is_unknown()) throw Undecidable();
  return {input[0], input[0]};
}

void require_observation_weights(const Shape& input, const Shape* weights, const char* what) {
  if (!weights) return;
  if (!weights->empty()) require_rank(*weights, 1, what);
  matched(input, -1, *weights, -1);
}

Shape quantile_shape(const Shape& input, const Shape& q, std::optional<int64> dim, bool keepdim) {
  require(has_variadic(q) || q.size() <= 1, ErrorKind::Shape,
          "'q' must be a number or a vector, but has shape ", q);
  return q + chosen_from(input, one_dim(dim), keepdim);
}

void require_bincount(const Shape& input, const Shape* weights, Size least_length) {
  require_rank(input, 1, "input");
  if (weights) same(input, *weights);
  require(!below(least_length, 0), ErrorKind::Value, "minlength must not be negative, but is ",
          least_length);
}

DTypes weighted_count_dtype(DTypes weights) {
  if (weights.must_be(DType::Float32)) return weights;
  const DTypes sums = (weights & DType::Float32) | DType::Float64;
  // In the static checker, weights of which nothing is known may be None.
  return weights.may_be(kComplex) ? sums | DType::Int64 : sums;
}

Shape bins_shape(Size count) {
  require(!below(count, 1), ErrorKind::Value, "bins must be positive, not ", count);
  return {count};
}

Shape bins_between(const Shape& edges) {
  require_rank(edges, 1, "bins");
  const Size count = dim_at(edges, 0).size;
  require(!below(count, 2), ErrorKind::Shape, "'bins' must hold at least 2 edges, not ", count);
  return {count - 1};
}

}  // namespace tt::rules
