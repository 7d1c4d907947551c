#pragma once

#include "core/value.h"

namespace tt::ops {

Tensor scattered_and_reduced(const Tensor& input, int64 dim, const Tensor& index,
                             const Operand& src, const std::string& reduce, bool include_self);
// The same in place, at the cost of only the elements written.
void scatter_and_reduce(const Tensor& input, int64 dim, const Tensor& index, const Operand& src,
                        const std::string& reduce, bool include_self);

Results scatter_product_gradients(const Tensor& grad, const Tensor& input, int64 dim,
                                  const Tensor& index, const Tensor& src, const Tensor& result);
// Elements that tie for the extreme share its gradient evenly.
Results scatter_extreme_gradients(const Tensor& grad, const Tensor& input, int64 dim,
                                  const Tensor& index, const Tensor& src, const Tensor& result);

}  // namespace tt::ops
