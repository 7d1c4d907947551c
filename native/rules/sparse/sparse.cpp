#include "rules/sparse/sparse.h"

#include "rules/broadcast.h"
#include "rules/dtypes.h"

namespace tt::rules {

Shape coo_shape(const Shape& indices, const Shape& values, const std::optional<Sizes>& size) {
  const Shape table = with_rank(indices, 2, "indices");
  require_least_rank(values, 1, "values");
  Shape given;
  for (Size each : size.value_or(Sizes())) {
    require(!below(each, 0), ErrorKind::Shape, "size ", *size, " has a negative entry");
    given.emplace_back(each);
  }
  if (size && has_variadic(values)) return given;
  const Size entries = dim_at(values, 0).size, dense_dims = rank_of(values) - 1;
  require(!differ(table[1].size, entries), ErrorKind::Shape, "'indices' has ", table[1].size,
          " columns, but there are ", entries, " values\n  'indices' is (sparse dims, entries)");
  if (!size) {
    require(table[0].size.value() <= kMaxRank, ErrorKind::Shape, "a tensor has at most ", kMaxRank,
            " dims, but 'indices' has ", table[0].size, " rows");
    return Shape(table[0].size.value(), Dim(Size::unknown())) +
           take_last(values, dense_dims.value());
  }
  require(!differ(table[0].size + dense_dims, given.size()) && !below(given.size(), dense_dims),
          ErrorKind::Shape, "size ", *size, " does not have the ", table[0].size,
          " dims of 'indices' and the ", dense_dims, " further dims of 'values'");
  return drop_last(given, dense_dims.value()) +
         same(take_last(given, dense_dims.value()), take_last(values, dense_dims.value()));
}

void require_sparse_dims(const Shape& input, std::optional<Size> count) {
  require(!count || !(below(*count, 0) || below(rank_of(input), *count)), ErrorKind::Shape,
          "shape ", input, " cannot have ", count.value_or(0), " sparse dims");
}

void require_unbroadcast(const Shape& sparse, const Shape& other) {
  const Shape result = broadcast(sparse, other);
  bool kept = rank_of(result) == rank_of(sparse);
  for (int i = 0; kept && i < sparse.size(); ++i) kept = !differ(result[i].size, sparse[i].size);
  require(kept, ErrorKind::Shape, "a sparse tensor of shape ", sparse, " is not broadcast to ",
          result);
}

void require_zero_keeping_power(const Scalar& exponent) {
  require(!exponent.known() || exponent.as<double>() > 0, ErrorKind::Layout,
          "a sparse tensor needs a positive exponent, which keeps its zeros, not ", exponent);
}

DTypes stored_integers(DTypes quantized) {
  DTypes integers = DTypes::of_mask(0);
  if (quantized.may_be(DType::QInt8)) integers = integers | DType::Int8;
  if (quantized.may_be(DType::QUInt8)) integers = integers | DType::UInt8;
  if (quantized.may_be(DType::QInt32)) integers = integers | DType::Int32;
  return integers;
}

IntegerRange quantized_range(DType dtype) {
  if (dtype == DType::QUInt8) return {0, 255};
  const int64 half = int64(1) << (8 * size_of(dtype) - 1);
  return {-half, half - 1};
}

void require_quantization(double scale, Size zero_point, DType dtype) {
  require(__builtin_isnormal(float(scale)) && scale > 0, ErrorKind::Value,
          "'scale' must be positive and within the range of float32, not ", scale);
  const auto [least, most] = quantized_range(dtype);
  require(!below(zero_point, least) && !below(most, zero_point), ErrorKind::Value, "'zero_point' ",
          zero_point, " is out of range for ", dtype);
}

void require_channels(const Shape& input, const Shape& scales, const Shape& zero_points,
                      int64 axis) {
  require_least_rank(input, 1, "input");
  matched(input, axis, with_rank(scales, 1, "scales"), 0);
  matched(input, axis, with_rank(zero_points, 1, "zero_points"), 0);
}

void require_stored_form(const TensorType& integers, const Shape& scales, const Shape& zero_points,
                         std::optional<int64> axis, DType dtype) {
  accepted_dtype(integers.dtype, stored_integers(dtype), "input");
  if (axis) return require_channels(integers.shape, scales, zero_points, *axis);
  require_rank(scales, 0, "scales");
  require_rank(zero_points, 0, "zero_points");
}

}  // namespace tt::rules
