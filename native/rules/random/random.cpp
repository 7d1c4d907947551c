#include "rules/random/random.h"

#include <cmath>

#include "core/precision.h"
#include "rules/shape/reshape.h"

namespace tt::rules {

void require_chance(double value, const char* what) {
  require(value >= 0 && value <= 1, ErrorKind::Value, "'", what, "' must be between 0 and 1, not ",
          value);
}

void require_positive_number(double value, const char* what) {
  require(value > 0, ErrorKind::Value, "'", what, "' must be positive, not ", value);
}

void require_deviation(double value) {
  require(value >= 0, ErrorKind::Value, "'std' must be at least 0, not ", value);
}

void require_interval(double low, double high, DTypes dtype) {
  require(low <= high, ErrorKind::Value, "the range from ", low, " to ", high, " is empty");
  if (!dtype.known()) return;
  const int digits = digits_of(dtype.value());
  const double largest = digits == 11   ? 65504
                         : digits == 53 ? 0x1.fffffffffffffp1023
                                        : 0x1.fffffep127;
  require(std::fmax(std::fmax(-low, high), high - low) <= largest, ErrorKind::Value,
          "the range from ", low, " to ", high, " does not fit ", dtype);
}

void require_integer_range(Size low, std::optional<Size> high, DTypes dtype) {
  require(!high || below(low, *high) || !low.known() || !high->known(), ErrorKind::Value,
          "the range from ", low, " to ", high.value_or(0), " is empty");
  if (!dtype.known()) return;
  const DType known = dtype.value();
  const int64 largest = counts_to(known);
  const bool is_unsigned = known == DType::Bool || known == DType::UInt8;
  const int64 least = is_unsigned ? 0 : -largest - kInteger.may_be(known);
  const bool too_low = low.known() && (low.word() < least || low.word() > largest);
  const bool too_high = high && high->known() && high->word() - 1 > largest;
  require(!too_low && !too_high, ErrorKind::DType, dtype, " holds every integer only from ", least,
          " to ", largest, ", and the range is wider");
}

Shape permutation_of(Size n, DTypes dtype) {
  const Shape shape = sized({n});
  if (!n.is(0) && n.known()) require_integer_range(0, n, dtype);
  return shape;
}

Shape drawn_categories(const Shape& weights, Size count, bool replacement) {
  require_least_rank(weights, 1, "input");
  require(has_variadic(weights) || weights.size() <= 2, ErrorKind::Shape,
          "'input' must have 1 or 2 dims, but has shape ", weights);
  require(!below(count, 1), ErrorKind::Value, "'num_samples' must be positive, not ", count);
  const Size categories = dim_at(weights, -1).size;
  require(!categories.is(0), ErrorKind::Shape, "there are no categories in shape ", weights);
  require(replacement || !below(categories, count), ErrorKind::Shape, "cannot draw ", count, " of ",
          categories, " categories without replacement");
  return drop_last(weights, 1) + Shape{Dim(count)};
}

}  // namespace tt::rules
