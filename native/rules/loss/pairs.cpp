#include "rules/loss/pairs.h"

namespace tt::rules {
namespace {

Shape broadcast_in_rank(const Shape& a, const Shape& b) {
  require(has_variadic(a) || has_variadic(b) || a.size() == b.size(), ErrorKind::Shape, "shapes ",
          a, " and ", b, " must have the same number of dims");
  return broadcast(a, b);
}

}  // namespace

Shape ranked_pairs(const Shape& input1, const Shape& input2, const Shape& target) {
  return broadcast_in_rank(broadcast_in_rank(input1, input2), target);
}

Shape compared_vectors(const Shape& input1, const Shape& input2, const Shape& target) {
  const Shape vectors = broadcast_in_rank(input1, input2);
  const int rank = rank_of(vectors);
  require(rank == 1 || rank == 2, ErrorKind::Shape,
          "the inputs must be (batch, features) or (features), but have shape ", vectors);
  return broadcast(drop_last(vectors, 1), with_rank(target, rank - 1, "target"));
}

Shape triplets(const Shape& anchor, const Shape& positive, const Shape& negative) {
  broadcast_in_rank(anchor, negative);
  const Shape all = broadcast_in_rank(broadcast_in_rank(anchor, positive), negative);
  return all.empty() ? all : drop_last(all, 1);
}

Shape with_variance(const Shape& input, const Shape& target, const Shape& var) {
  const Shape losses = broadcast(input, target);
  if (var.empty() || has_variadic(input) || has_variadic(var)) return losses;
  require(var.size() == input.size() || var.size() == input.size() - 1, ErrorKind::Shape,
          "'var' has shape ", var, ", but needs that of 'input', ", input,
          ", with or without its last dim");
  broadcast_into(input, var.size() < input.size() ? var + Shape{Dim(1)} : var);
  return losses;
}

}  // namespace tt::rules
