// Shapes of tensors that are joined, and of the pieces of one that is cut.
#pragma once

#include "rules/broadcast.h"

namespace tt::rules {

inline constexpr int64 kMostPieces = 1 << 24;

// As in PyTorch, `cat` passes over empty vectors whatever the rank of the others.
inline bool is_empty_vector(const Shape& shape) { return shape.size() == 1 && shape[0].size.is(0); }
Shape concatenated(const std::vector<Shape>& shapes, int64 dim);
Shape stacked(const std::vector<Shape>& shapes, int64 dim);

// With dims of size 1 added as `atleast_1d`, `atleast_2d` and `atleast_3d` add them.
Shape raised_to(const Shape& input, int rank);
std::vector<Shape> raised_to(const std::vector<Shape>& shapes, int rank);
Shape as_columns(const Shape& input);
// The dim that `hstack` and `hsplit` work on.
int64 horizontal_dim(const Shape& input);
Shape side_by_side(const std::vector<Shape>& shapes);
Shape column_stacked(const std::vector<Shape>& shapes);

std::vector<Shape> split_evenly(const Shape& input, int64 dim, Size split_size);
std::vector<Shape> split_into(const Shape& input, int64 dim, const Sizes& sizes);
// A symbolic size is taken to be large enough for all the chunks.
std::vector<Shape> chunked(const Shape& input, int64 dim, Size chunks);
std::vector<Shape> sectioned(const Shape& input, int64 dim, Size sections);
std::vector<Shape> cut_at(const Shape& input, int64 dim, const Sizes& indices);
std::vector<Shape> cut_by_data(const Shape& input, int64 dim, const Shape& indices);
// As `sectioned`, but the sections must be equal.
std::vector<Shape> equal_sections(const Shape& input, int64 dim, Size sections);
std::vector<Shape> unbound(const Shape& input, int64 dim);

}  // namespace tt::rules
