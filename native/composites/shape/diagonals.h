#pragma once

#include "core/value.h"

namespace tt::ops {

Tensor identity_matrix(const TensorType& type);
// `input` with zeros above that diagonal, or if not `lower`, below it.
Tensor triangle(const Tensor& input, int64 offset, bool lower);
Tensor triangle_indices(int64 rows, int64 columns, int64 offset, bool lower,
                        const TensorType& type);

Tensor blocks_on_diagonal(const Tensors& blocks, const TensorType& type);
// The views of `matrix` that blocks of these shapes take up.
Tensors diagonal_blocks(const Tensor& matrix, const std::vector<Shape>& shapes);

}  // namespace tt::ops
