// Rules for sparse and quantized tensors.
#pragma once

#include "core/scalar.h"
#include "rules/axes.h"

namespace tt::rules {

// Without `size`, the sparse dims are as long as the indices need.
Shape coo_shape(const Shape& indices, const Shape& values, const std::optional<Sizes>& size);
void require_sparse_dims(const Shape& input, std::optional<Size> count);
// A sparse tensor is never broadcast, which would multiply its entries.
void require_unbroadcast(const Shape& sparse, const Shape& other);
void require_zero_keeping_power(const Scalar& exponent);

DTypes stored_integers(DTypes quantized);
void require_quantization(double scale, Size zero_point, DType dtype);
void require_channels(const Shape& input, const Shape& scales, const Shape& zero_points,
                      int64 axis);
void require_stored_form(const TensorType& integers, const Shape& scales, const Shape& zero_points,
                         std::optional<int64> axis, DType dtype);

struct IntegerRange {
  int64 least, most;
};
IntegerRange quantized_range(DType dtype);

}  // namespace tt::rules
