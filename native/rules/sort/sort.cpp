#include "rules/sort/sort.h"

namespace tt::rules {
namespace {

Size shortened(Size size, Size by) { return below(size, by) ? 0 : size - by; }

// Shapes that must be one, but for their size along `dim`.
Shape same_but_along(const Shape& a, const Shape& b, int64 dim, const char* what) {
  Shape other = b;
  const int at = position(a, dim);
  if (has_variadic(a) != has_variadic(b) || (has_variadic(a) && a.size() != b.size())) return a;
  require(a.size() == b.size(), ErrorKind::Shape, "'", what, "' has shape ", b,
          ", but must have as many dims as ", a);
  other[position(b, dim)].size = a[at].size;
  try {
    return same(a, other);
  } catch (const Error&) {
    fail(ErrorKind::Shape, "'", what, "' has shape ", b, ", but must match ", a,
         " in all but the size of dim ", dim);
  }
}

}  // namespace

void require_k(const Shape& input, int64 dim, Size k, int64 least) {
  const Size size = dim_at(input, dim).size;
  require(!below(k, least) && !below(size, k), ErrorKind::Shape, "k is ", k, ", but must be from ",
          least, " to ", size, ", the size of dim ", dim, " of shape ", input);
}

Shape top_shape(const Shape& input, int64 dim, Size k) {
  require_k(input, dim, k, 0);
  return input.empty() ? input : resized(input, dim, k);
}

Shape searched(const Shape& sorted, const Shape& values, const Shape* sorter) {
  require_least_rank(sorted, 1, "sorted_sequence");
  if (sorter) same(sorted, *sorter);
  if (has_variadic(sorted) || sorted.size() == 1) return values;
  // Only the rows correspond: the last dims differ in meaning.
  const Shape rows = drop_last(sorted, 1);
  require_rank(values, sorted.size(), "input");
  return same(rows, drop_last(values, 1)) + take_last(values, 1);
}

bool searches_right(bool right, const std::optional<std::string>& side) {
  require(!right || side != "left", ErrorKind::Value, "right=True contradicts side='left'");
  return right || side == "right";
}

Shape distinct_shape(const Shape& input, std::optional<int64> dim) {
  if (!dim) return {Size::unknown()};
  require(!input.empty(), ErrorKind::Axis, "shape () has no dim ", *dim);
  return resized(input, *dim, Size::unknown());
}

Shape inverse_shape(const Shape& input, std::optional<int64> dim) {
  return dim ? Shape{dim_at(input, *dim)} : input;
}

Shape differenced(const Shape& input, Size times, int64 dim, const Shape* prepend,
                  const Shape* append) {
  require_least_rank(input, 1, "input");
  require(!below(times, 0), ErrorKind::Value, "n must not be negative, but is ", times);
  Shape result = input;
  Size size = dim_at(input, dim).size;
  for (const auto& [more, what] : {std::pair(prepend, "prepend"), std::pair(append, "append")}) {
    if (!more) continue;
    result = same_but_along(result, *more, dim, what);
    size = size + dim_at(*more, dim).size;
  }
  return times.is(0) ? input : resized(result, dim, shortened(size, times));
}

Shape trapezoids(const Shape& values, const Shape* points, int64 dim) {
  require_least_rank(values, 1, "y");
  Shape result = values;
  if (points && rank_of(*points) == 1) {
    result[position(values, dim)] = matched(values, dim, *points, 0);
  } else if (points) {
    const int64 from_end = dim < 0 ? dim : dim - rank_of(values);
    require(points->size() >= -from_end && points->size() <= rank_of(values), ErrorKind::Shape,
            "'x' has shape ", *points, ", which has no place for dim ", dim, " of 'y' ", values);
    matched(values, from_end, *points, from_end);
    result = broadcast(values, *points);
  }
  return resized(result, dim, shortened(dim_at(result, dim).size, 1));
}

}  // namespace tt::rules
