// Pooling in 1 to 3 dims. `type` is always the result's.
#pragma once

#include "core/generator.h"
#include "core/value.h"

namespace tt::ops {

// A window in the form that `pooling_table` takes. An empty one is adaptive.
Ints window_geometry(int rank, const Ints& kernel, const std::optional<Ints>& stride,
                     const Ints& padding = {0}, const Ints& dilation = {1});
// Int64 or at least float32, which are what the kernels take.
Tensor widened_for_pooling(const Tensor& input);

Tensor pooled_max(const Tensor& input, int rank, const Ints& geometry, const TensorType& type);
Results pooled_max_with_indices(const Tensor& input, int rank, const Ints& geometry,
                                const TensorType& type);
// The elements that max pooling chose, from another tensor of its input's shape.
Tensor at_maxima(const Tensor& tensor, const Tensor& indices, int rank);
Ints last_sizes(const Shape& shape, int rank);
Tensor unpooled_max(const Tensor& input, const Tensor& indices, int rank, const TensorType& type);
Results fractional_max(const Tensor& input, int rank, const Ints& kernel, const Tensor& samples,
                       Generator* generator, const TensorType& type);

Tensor pooled_mean(const Tensor& input, int rank, const Ints& geometry, bool count_include_pad,
                   std::optional<int64> divisor, const TensorType& type);
Tensor pooled_norm(const Tensor& input, int rank, double order, const Ints& geometry,
                   const TensorType& type);

}  // namespace tt::ops
