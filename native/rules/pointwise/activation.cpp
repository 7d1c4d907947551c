#include "rules/pointwise/activation.h"

#include "rules/broadcast.h"
#include "rules/random/random.h"

namespace tt::rules {

Shape halved(const Shape& input, int64 dim) {
  require_least_rank(input, 1, "input");
  const Size size = dim_at(input, dim).size;
  require(!size.known() || size.word() % 2 == 0, ErrorKind::Shape, "dim ", dim, " of shape ", input,
          " is odd, and so has no halves");
  return resized(input, dim, size / 2);
}

Shape with_channel_slopes(const Shape& input, const Shape& weight) {
  require(has_variadic(weight) || weight.size() <= 1, ErrorKind::Shape,
          "'weight' must have at most 1 dim, but has shape ", weight);
  if (has_variadic(weight) || has_variadic(input) || !differ(numel_of(weight), 1)) return input;
  require(input.size() > 1, ErrorKind::Shape, "shape ", input,
          " has no channels, so 'weight' must be one slope, not ", weight);
  matched(input, 1, weight, 0);
  return input;
}

Shape with_channels_before(const Shape& input, int spatial) {
  require_least_rank(input, spatial + 1, "input");
  require(has_variadic(input) || input.size() <= spatial + 2, ErrorKind::Shape,
          "'input' must have ", spatial + 1, " or ", spatial + 2, " dims, but has shape ", input);
  return input;
}

void require_shrinkage(double lambd, DTypes dtype) {
  require(lambd >= 0, ErrorKind::Value, "'lambd' must be at least 0, not ", lambd);
  require_interval(0, lambd, dtype);
}

void require_ordered(const Scalar& low, const Scalar& high) {
  require(!low.known() || !high.known() || low.as<double>() <= high.as<double>(), ErrorKind::Value,
          "the lower bound, ", low, ", is above the upper, ", high);
}

}  // namespace tt::rules
