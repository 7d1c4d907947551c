#include "rules/index/bags.h"

namespace tt::rules {

Shape bagged_shape(const Shape& input, const Shape& weight, const Shape* offsets,
                   bool include_last_offset) {
  const Dim width = with_rank(weight, 2, "weight")[1];
  const int rank = offsets ? 1 : 2;
  require(has_variadic(input) || input.size() == rank, ErrorKind::Shape,
          "'input' must be a vector with 'offsets', or (bags, length) without, but has shape ",
          input, offsets ? " with them" : " without them");
  if (!offsets) return {with_rank(input, 2, "input")[0], width};
  const Shape starts = with_rank(*offsets, 1, "offsets");
  if (!include_last_offset) return {starts[0], width};
  require(!starts[0].size.is(0), ErrorKind::Shape,
          "with include_last_offset, 'offsets' must not be empty");
  return {Dim(numel_of(starts) - 1, starts[0].name), width};
}

void require_bag_mode(const std::string& mode, bool has_weights, bool scale_grad_by_freq) {
  require(!has_weights || mode == "sum", ErrorKind::Value,
          "per_sample_weights needs mode 'sum', not '", mode, "'");
  require(!scale_grad_by_freq || mode != "max", ErrorKind::Value,
          "scale_grad_by_freq needs mode 'sum' or 'mean', not 'max'");
}

}  // namespace tt::rules
