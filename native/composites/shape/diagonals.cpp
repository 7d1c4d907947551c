#include "composites/shape/diagonals.h"

#include <algorithm>

#include "composites/creation/convert.h"
#include "composites/shape/view.h"
#include "generated/creation/convert.h"
#include "generated/creation/creation.h"
#include "generated/index/subscript.h"
#include "generated/pointwise/arithmetic.h"
#include "generated/pointwise/choose.h"
#include "generated/shape/diagonals.h"
#include "generated/shape/view.h"
#include "rules/shape/diagonals.h"

namespace tt::ops {
namespace {

// Each row is the one before, shifted, so the whole mask is a view of one vector.
Tensor triangle_mask(int64 rows, int64 columns, int64 offset, bool lower, Device device) {
  const Tensor diagonals = Tensor::empty(Ints{rows + columns - 1}, DType::Bool, device);
  const int64 border = std::clamp(offset, -rows - 1, columns + 1) + rows - 1 + lower;
  fill_(diagonals, !lower);
  fill_(diagonals.restrided({std::clamp<int64>(border, 0, diagonals.numel())}, {1}), lower);
  return diagonals.restrided({rows, columns}, {-1, 1}, rows - 1);
}

}  // namespace

Tensor identity_matrix(const TensorType& type) {
  const Tensor matrix = zeros_of(type);
  fill_(diagonal(matrix), true);
  return matrix;
}

Tensor triangle(const Tensor& input, int64 offset, bool lower) {
  if (input.numel() == 0) return clone(input);
  return where(triangle_mask(input.size(-2), input.size(-1), offset, lower, input.device()), input,
               as_tensor_like(false, input));
}

Tensor triangle_indices(int64 rows, int64 columns, int64 offset, bool lower,
                        const TensorType& type) {
  const Device device = type.device.value();
  const Tensor result = Tensor::empty(type.shape, type.dtype.value(), device);
  if (device == Device::Meta || result.numel() == 0) return result;
  require(type.dtype.may_be(DType::Int64) || std::max(rows, columns) <= int64(1) << 31,
          ErrorKind::DType, "the coordinates are out of range for int32");
  // The triangle fills at least half of the box around it.
  offset = std::clamp(offset, -rows, columns);
  const int64 top = lower ? std::max<int64>(0, -offset) : 0;
  const int64 left = lower ? 0 : std::max<int64>(0, offset);
  const int64 height = lower ? rows - top : std::min(rows, columns - offset);
  const int64 width = lower ? std::min(columns, rows + offset) : columns - left;
  copy_(result,
        t(true_positions(triangle_mask(height, width, offset + top - left, lower, device))));
  if (top + left > 0) add_(select(result, 0, lower ? 0 : 1), top + left);
  return result;
}

Tensor blocks_on_diagonal(const Tensors& blocks, const TensorType& type) {
  const Tensor matrix = zeros_of(type);
  std::vector<Shape> shapes;
  for (const Tensor& block : blocks) shapes.push_back(block.shape());
  const Tensors places = diagonal_blocks(matrix, shapes);
  for (std::size_t i = 0; i < blocks.size(); ++i) copy_(places[i], blocks[i]);
  return matrix;
}

Tensors diagonal_blocks(const Tensor& matrix, const std::vector<Shape>& shapes) {
  Tensors views;
  int64 row = 0, column = 0;
  for (const Shape& shape : shapes) {
    const Ints block = sizes_of(rules::as_block(shape));
    views.push_back(
        reshape_like(narrow(narrow(matrix, 0, row, block[0]), 1, column, block[1]), shape));
    row += block[0];
    column += block[1];
  }
  return views;
}

}  // namespace tt::ops
