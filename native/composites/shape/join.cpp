#include "composites/shape/join.h"

#include <algorithm>

#include "composites/creation/convert.h"
#include "composites/shape/view.h"
#include "generated/creation/convert.h"
#include "generated/index/subscript.h"
#include "generated/shape/join.h"
#include "generated/shape/reshape.h"
#include "generated/shape/view.h"
#include "kernels/cpu/fused/join.h"
#include "rules/index/subscript.h"
#include "rules/shape/join.h"

namespace tt::ops {
namespace {

// For many small pieces, such as the samples of a batch, a dispatched copy of each would cost
// several times more than moving its bytes.
bool are_small_blocks(const Tensors& tensors, const Tensor& result) {
  constexpr std::size_t kLeastPieces = 8;
  constexpr int64 kMostBytes = 32 << 10;
  return tensors.size() >= kLeastPieces && result.device() == Device::Cpu &&
         std::ranges::all_of(tensors, [&](const Tensor& tensor) {
           return tensor.is_contiguous() && tensor.dtype() == result.dtype() &&
                  tensor.device() == Device::Cpu &&
                  tensor.numel() * tensor.item_size() <= kMostBytes;
         });
}

void append_blocks(const Tensors& tensors, const Tensor& result) {
  char* end = result.data();
  for (const Tensor& tensor : tensors) {
    end = std::copy_n(tensor.data(), tensor.numel() * tensor.item_size(), end);
  }
}

}  // namespace

Tensor joined(const Tensors& tensors, int64 dim, const TensorType& type, bool stacks) {
  const Tensor result = Tensor::empty(type.shape, type.dtype.value(), type.device.value());
  if (cpu::defer_join(result, tensors, dim, stacks)) return result;
  if (dim == 0 && are_small_blocks(tensors, result)) {
    append_blocks(tensors, result);
    return result;
  }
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

Tensors all_raised_to(const Tensors& tensors, int rank) {
  Tensors raised;
  for (const Tensor& tensor : tensors) {
    raised.push_back(tensor.rank() >= rank
                         ? tensor
                         : reshape_like(tensor, rules::raised_to(tensor.shape(), rank)));
  }
  return raised;
}

Tensors all_as_columns(const Tensors& tensors) {
  Tensors columns;
  for (const Tensor& tensor : tensors) {
    columns.push_back(reshape_like(tensor, rules::as_columns(tensor.shape())));
  }
  return columns;
}

Tensors all_expanded(const Tensors& tensors, const Results& types) {
  Tensors expanded;
  for (const Tensor& tensor : tensors) expanded.push_back(expand(tensor, types[0].sizes()));
  return expanded;
}

Tensors cut(const Tensor& input, int64 dim, const Ints& indices) {
  Sizes bounds;
  for (int64 index : indices) bounds.push_back(index < Size::kLowest ? Size::kLowest : index);
  Ints sizes;
  Size total = 0;
  for (const Shape& piece : rules::cut_at(input.shape(), dim, bounds)) {
    sizes.push_back(piece[dim].size.word());
    total = total + sizes.back();
  }
  // One operation for all pieces makes the gradient one pass.
  if (total.is(input.size(dim))) return split_with_sizes(input, sizes, dim);
  bounds.insert(0, 0);
  bounds.push_back(input.size(dim));
  Tensors pieces;
  for (int i = 0; i < sizes.size(); ++i) {
    pieces.push_back(basic_subscript(input, rules::slice_at(dim, bounds[i], bounds[i + 1], 1)));
  }
  return pieces;
}

Ints integers_in(const Tensor& vector) {
  const Tensor packed = converted(vector, {.dtype = DType::Int64}, true);
  return Ints(packed.data<int64>(), packed.data<int64>() + packed.numel());
}

}  // namespace tt::ops
