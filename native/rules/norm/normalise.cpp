#include "rules/norm/normalise.h"

#include "rules/dtypes.h"

namespace tt::rules {
namespace {

// Unifies `given`, if there is one, with the dims of `result` from `first` on.
void take_in(Shape& result, int64 first, int count, const Shape* given, const char* what) {
  if (!given) return;
  require_rank(*given, count, what);
  if (has_variadic(*given)) return;
  for (int i = 0; i < count; ++i) {
    const std::optional<Dim> dim = unified(dim_at(result, first + i), (*given)[i]);
    if (!dim) {
      fail(ErrorKind::Shape, "'", what, "' ", *given, " does not fit 'input' ", result,
           "\n  at axis ", first + i, ", ", conflict(dim_at(result, first + i), (*given)[i]));
    }
    result[position(result, first + i)] = *dim;
  }
}

}  // namespace

Shape layer_normalised(const Shape& input, const Sizes& sizes, const Shape* weight,
                       const Shape* bias) {
  require(!sizes.empty(), ErrorKind::Shape, "'normalized_shape' must have at least one size");
  const int count = sizes.size();
  require_least_rank(input, count, "input");
  Shape result = input, wanted;
  for (Size size : sizes) wanted.push_back(size);
  try {
    take_in(result, -count, count, &wanted, "normalized_shape");
    take_in(result, -count, count, weight, "weight");
    take_in(result, -count, count, bias, "bias");
  } catch (const Undecidable&) {
    return input;
  }
  return result;
}

Shape channel_normalised(const Shape& input, const Shape* weight, const Shape* bias,
                         const Shape* running_mean, const Shape* running_var) {
  require_least_rank(input, 2, "input");
  Shape result = input;
  try {
    take_in(result, 1, 1, running_mean, "running_mean");
    take_in(result, 1, 1, running_var, "running_var");
    take_in(result, 1, 1, weight, "weight");
    take_in(result, 1, 1, bias, "bias");
  } catch (const Undecidable&) {
    return input;
  }
  return result;
}

DTypes normalised_dtype(DTypes input, const Shape* given, const TensorType& parameter) {
  if (!given) return input;
  if (input.may_be(kHalf) && parameter.dtype.may_be(DType::Float32)) {
    return input & (parameter.dtype | kHalf);
  }
  return agreed_dtype(input, parameter.dtype);
}

void require_statistics(const Shape& input, const Shape* running_mean, const Shape* running_var,
                        bool own, bool across_batch, double eps) {
  require_least_rank(input, 2, "input");
  require(bool(running_mean) == bool(running_var), ErrorKind::Value,
          "takes both running_mean and running_var, or neither");
  require(own || running_mean, ErrorKind::Value,
          "needs running_mean and running_var, unless it is to use the input's own statistics");
  const bool may_be_zero = !(own && across_batch);
  require(eps > 0 || (eps == 0 && may_be_zero), ErrorKind::Value, "eps must be positive",
          may_be_zero ? " or zero" : " in training", ", not ", eps);
  if (!own) return;
  bool single = true;
  for (int i = 0; i < rank_of(input); ++i) {
    if (i >= 2 || (i == 0 && across_batch)) single &= input[i].size.is(1);
  }
  require(!single, ErrorKind::Shape, "shape ", input,
          " has only one value per channel to take statistics from");
}

void require_groups(const Shape& input, Size groups) {
  require_least_rank(input, 2, "input");
  require(!below(groups, 1), ErrorKind::Value, "num_groups must be positive, not ", groups);
  require(dim_at(input, 1).size.value() % groups.value() == 0, ErrorKind::Shape,
          "the channels, dim 1 of ", input, ", do not split into ", groups, " groups");
}

}  // namespace tt::rules
