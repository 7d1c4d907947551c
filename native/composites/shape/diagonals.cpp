#include "composites/shape/diagonals.h"

#include <algorithm>

#include "composites/creation/convert.h"
#include "composites/shape/view.h"
#include "generated/creation/convert.h"
#include "generated/creation/creation.h"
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
  if (device == Device::Meta || type.shape[1].size.is(0)) {
    return Tensor::empty(type.shape, type.dtype.value(), device);
  }
  require(type.dtype.may_be(DType::Int64) || std::max(rows, columns) <= int64(1) << 31,
          ErrorKind::DType, "the coordinates are out of range for int32");
  const Tensor on_host = Tensor::empty(type.shape, DType::Int64, Device::Cpu);
  int64 *ys = on_host.data<int64>(), *xs = ys + on_host.size(1);
  const int64* const end = xs;
  offset = std::clamp(offset, -rows, columns);
  for (int64 row = lower ? std::max<int64>(0, -offset) : 0; ys < end; ++row) {
    const int64 first = lower ? 0 : std::max<int64>(0, row + offset);
    const int64 last = lower ? std::min(columns - 1, row + offset) : columns - 1;
    for (int64 column = first; column <= last; ++column) *ys++ = row, *xs++ = column;
  }
  return converted(on_host, type);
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
