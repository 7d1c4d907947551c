// The few operations that the graph itself needs. The dispatcher, a layer above, defines them.
#pragma once

#include "core/tensor.h"

namespace tt::autograd::arithmetic {

Tensor added(const Tensor& a, const Tensor& b);
Tensor copied(const Tensor& tensor);
Tensor on_host(const Tensor& tensor);
Tensor selected(const Tensor& tensor, int dim, int64 index);
Tensor filled(const TensorType& type, int value);
// Sums what was broadcast, and casts, to give the gradient of a tensor of that type.
Tensor fitted(Tensor gradient, const TensorType& type);
// With the names of that shape.
Tensor named(Tensor tensor, const Shape& shape);

void add_into(const Tensor& destination, const Tensor& source);
void copy_into(const Tensor& destination, const Tensor& source);
void clear(const Tensor& destination);

}  // namespace tt::autograd::arithmetic
