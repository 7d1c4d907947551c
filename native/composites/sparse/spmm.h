// Products of a sparse matrix and a dense one.
#pragma once

#include "core/value.h"

namespace tt::ops {

// `sparse @ dense` or `dense @ sparse`, where the dense one may be a vector or have batch dims.
Tensor mixed_product(const Tensor& left, const Tensor& right);
Tensor mixed_linear(const Tensor& input, const Tensor& weight, const Tensor& bias);
// The rows of `sparse @ dense` in which `sparse` has entries.
Tensor stored_rows_product(const Tensor& sparse, const Tensor& dense);

// Adds `values[i] * dense[columns[i]]` to row `rows[i]` of zeros.
Tensor weighted_rows(const Tensor& rows, const Tensor& columns, const Tensor& values,
                     const Tensor& dense, int64 height, bool rows_in_order,
                     const Tensor& compressed);
// `(left[rows] * right[columns]).sum(1)`, in little memory.
Tensor row_dots(const Tensor& left, const Tensor& rows, const Tensor& right, const Tensor& columns);

}  // namespace tt::ops
