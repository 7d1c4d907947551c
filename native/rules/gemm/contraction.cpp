#include "rules/gemm/contraction.h"

namespace tt::rules {
namespace {

Shape without_dims(const Shape& shape, const int64* dims, int count) {
  Ints dropped;
  for (int i = 0; i < count; ++i) {
    const int at = position(shape, dims[i]);
    require(!dropped.contains(at), ErrorKind::Shape, "dim ", dims[i], " of shape ", shape,
            " appears twice in 'dims'");
    dropped.push_back(at);
  }
  Shape kept;
  for (int at = 0; at < shape.size(); ++at) {
    if (!dropped.contains(at)) kept.push_back(shape[at]);
  }
  return kept;
}

}  // namespace

Shape tensordot_shape(const Shape& a, const Shape& b, const Ints& pairs) {
  const int count = pairs.size() / 2;
  const Shape result =
      without_dims(a, pairs.begin(), count) + without_dims(b, pairs.begin() + count, count);
  for (int i = 0; i < count; ++i) {
    const Dim x = dim_at(a, pairs[i]), y = dim_at(b, pairs[count + i]);
    // A size of 1 broadcasts, but its name still counts.
    if ((x.size.is(1) || y.size.is(1)) && unified(Dim(1, x.name), Dim(1, y.name))) continue;
    matched(a, pairs[i], b, pairs[count + i]);
  }
  return result;
}

Ints last_with_first(const Shape& a, const Shape& b, int64 count) {
  require(count >= 0 && count <= kMaxRank, ErrorKind::Value, "'dims' must be from 0 to ", kMaxRank,
          ", not ", count);
  require_least_rank(a, int(count), "a");
  require_least_rank(b, int(count), "b");
  Ints pairs;
  for (int64 dim = -count; dim < count; ++dim) pairs.push_back(dim);
  return pairs;
}

Shape inner_shape(const Shape& input, const Shape& other) {
  if (input.empty() || other.empty()) return input + other;
  matched(input, -1, other, -1);
  return drop_last(input, 1) + drop_last(other, 1);
}

Shape outer_shape(const Shape& input, const char* input_name, const Shape& other,
                  const char* other_name) {
  return with_rank(input, 1, input_name) + with_rank(other, 1, other_name);
}

Shape kronecker_shape(const Shape& input, const Shape& other) {
  const bool input_is_longer = rank_of(input) >= rank_of(other);
  Shape result = input_is_longer ? input : other;
  for (int i = 1; i <= (input_is_longer ? other : input).size(); ++i) {
    const Dim x = dim_at(input, -i), y = dim_at(other, -i);
    const std::optional<Dim> named = unified(Dim(1, x.name), Dim(1, y.name));
    if (!named) {
      fail(ErrorKind::Shape, "shapes ", input, " and ", other, " do not go together\n  at axis ",
           -i, ", ", conflict(x, y));
    }
    result[result.size() - i] = Dim(x.size * y.size, named->name);
  }
  return result;
}

int64 cross_dim(const Shape& input, const std::optional<int64>& dim) {
  if (dim) return *dim;
  for (int i = 0; i < rank_of(input); ++i) {
    if (input[i].size.value() == 3) return i;
  }
  fail(ErrorKind::Shape, "shape ", input, " has no dim of size 3");
}

Shape cross_shape(const Shape& input, const Shape& other, const std::optional<int64>& dim) {
  require(has_variadic(input) || has_variadic(other) || input.size() == other.size(),
          ErrorKind::Shape, "shapes ", input, " and ", other, " must have the same number of dims");
  try {
    const int64 at = cross_dim(input, dim);
    for (const Shape* shape : {&input, &other}) {
      const Size size = dim_at(*shape, at).size;
      require(!size.known() || size.is(3), ErrorKind::Shape, "axis ", at, " of ", *shape,
              " must have size 3");
    }
  } catch (const Undecidable&) {
    // The checker cannot tell which dim is meant, but the result's shape does not depend on that.
  }
  return broadcast(input, other);
}

Shape distances_shape(const Shape& x1, const Shape& x2) {
  require_least_rank(x1, 2, "x1");
  require_least_rank(x2, 2, "x2");
  matched(x1, -1, x2, -1);
  return broadcast_batches(x1, 2, x2, 2) + Shape{dim_at(x1, -2), dim_at(x2, -2)};
}

void require_norm_order(double p) {
  require(p >= 0, ErrorKind::Value, "'p' must be at least 0, not ", p);
}

}  // namespace tt::rules
