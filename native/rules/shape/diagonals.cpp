#include "rules/shape/diagonals.h"

#include <algorithm>

#include "rules/shape/join.h"
#include "rules/shape/reshape.h"

namespace tt::rules {
namespace {

void require_distinct(int64 dim1, int64 dim2) {
  require(dim1 != dim2, ErrorKind::Shape, "dim1 and dim2 must differ, but both are ", dim1);
}

Size diagonal_length(Size rows, Size columns, Size offset) {
  if (!offset.known()) return Size::unknown();
  if (offset.word() < 0) return diagonal_length(columns, rows, 0 - offset);
  if (below(columns, offset)) return 0;
  const Size excess = columns - offset - rows;
  if (!excess.known()) return Size::unknown();
  return excess.word() < 0 ? columns - offset : rows;
}

Size triangular(Size side) { return side * (side + 1) / 2; }

Size lower_triangle_size(Size rows, Size columns, Size offset) {
  if (!offset.known()) return Size::unknown();
  if (!rows.known() || !columns.known()) {
    if (equal(rows, columns) != Answer::Yes) return Size::unknown();
    return offset.word() <= 0 ? triangular(rows + offset)
                              : rows * rows - triangular(rows - offset - 1);
  }
  const int64 shift = std::clamp(offset.word(), -rows.word(), columns.word());
  const int64 first = std::max<int64>(0, -shift);
  const int64 first_full = std::clamp((columns - shift).word(), first, rows.word());
  const Size growing = first_full - first;
  return growing * (first + shift) + triangular(growing) + (rows - first_full) * columns;
}

}  // namespace

Shape diagonal_of(const Shape& input, Size offset, int64 dim1, int64 dim2) {
  require_least_rank(input, 2, "input");
  require_distinct(dim1, dim2);
  const int a = position(input, dim1), b = position(input, dim2);
  Shape result = input;
  result.erase(std::max(a, b));
  result.erase(std::min(a, b));
  result.emplace_back(diagonal_length(input[a].size, input[b].size, offset),
                      input[a].name == input[b].name ? input[a].name : Name());
  return result;
}

Shape around_diagonal(const Shape& input, Size offset, int64 dim1, int64 dim2) {
  require_least_rank(input, 1, "input");
  require_distinct(dim1, dim2);
  if ((dim1 < 0) != (dim2 < 0)) throw Undecidable();
  const Dim last = dim_at(input, -1);
  const Dim side(last.size + (below(offset, 0) ? 0 - offset : offset), last.name);
  Shape result = drop_last(input, 1);
  // The dim nearer the end that both count from goes in first.
  if ((dim1 > dim2) != (dim1 < 0)) std::swap(dim1, dim2);
  result.insert(insertion_position(result, dim1), side);
  result.insert(insertion_position(result, dim2), side);
  return result;
}

Shape diag_shape(const Shape& input, Size offset) {
  const int rank = rank_of(input);
  require(rank == 1 || rank == 2, ErrorKind::Shape, "takes a vector or a matrix, but the shape is ",
          input);
  return rank == 1 ? around_diagonal(input, offset, 0, 1) : diagonal_of(input, offset, 0, 1);
}

Shape as_block(const Shape& shape) {
  require(rank_of(shape) <= 2, ErrorKind::Shape, "a block has at most 2 dims, not shape ", shape);
  return raised_to(shape, 2);
}

Shape block_diagonal(const std::vector<Shape>& blocks) {
  if (blocks.empty()) return {Dim(1), Dim(0)};
  Shape result = as_block(blocks[0]);
  for (std::size_t i = 1; i < blocks.size(); ++i) {
    const Shape block = as_block(blocks[i]);
    for (int dim : {0, 1}) {
      const Name name = result[dim].name == block[dim].name ? block[dim].name : Name();
      result[dim] = Dim(result[dim].size + block[dim].size, name);
    }
  }
  return result;
}

Shape lower_triangle_indices(Size rows, Size columns, Size offset) {
  sized({rows, columns});
  return {Dim(2), Dim(lower_triangle_size(rows, columns, offset))};
}

}  // namespace tt::rules
