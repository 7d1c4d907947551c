#include "composites/join.h"

#include "generated/convert.h"
#include "generated/join.h"
#include "generated/reshape.h"
#include "rules/join.h"

namespace tt::ops {

Tensor joined(const Tensors& tensors, int64 dim, const TensorType& type, bool stacks) {
  const Tensor result = Tensor::empty(type.shape, type.dtype.value(), type.device.value());
  Ints strides = result.strides();
  if (stacks) strides.erase(dim);
  int64 start = 0;
  for (const Tensor& tensor : tensors) {
    if (tensor.numel() == 0) continue;
    copy_(result.restrided(tensor.sizes(), strides, start * result.stride(dim)), tensor);
    start += stacks ? 1 : tensor.size(dim);
  }
  return result;
}

Tensors parted(const Tensor& grad, const std::vector<Shape>& shapes, int64 dim) {
  Ints sizes;
  for (const Shape& shape : shapes) {
    sizes.push_back(rules::is_empty_vector(shape) ? 0 : shape[dim].size.word());
  }
  Tensors parts = split_with_sizes(grad, sizes, dim);
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (rules::is_empty_vector(shapes[i])) parts[i] = reshape(parts[i], {0});
  }
  return parts;
}

}  // namespace tt::ops
