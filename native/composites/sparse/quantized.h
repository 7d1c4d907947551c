// Quantized tensors: integers that stand for `(integer - zero point) * scale`.
#pragma once

#include "core/components.h"

namespace tt::ops {

Tensor quantized_alike(const Tensor& input, double scale, int64 zero_point, DType dtype);
Tensor quantized_by_channel(const Tensor& input, const Tensor& scales, const Tensor& zero_points,
                            int64 axis, DType dtype);
// The same from the integers themselves. Without an axis, the scale and zero point are 0-d.
Tensor quantized_from(const Tensor& integers, const Tensor& scales, const Tensor& zero_points,
                      std::optional<int64> axis, DType dtype);
Tensor dequantized(const Tensor& input);
Tensor quantized_copy(const Tensor& input, const TensorType& type);
Components quantization_of(const Tensor& input);
// Refuses the other scheme.
Components quantization_of(const Tensor& input, bool per_channel);

}  // namespace tt::ops
