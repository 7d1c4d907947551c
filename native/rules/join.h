// Shapes of tensors that are joined, and of the pieces of one that is cut.
#pragma once

#include "rules/broadcast.h"

namespace tt::rules {

inline constexpr int64 kMostPieces = 1 << 24;

// As in PyTorch, `cat` passes over empty vectors whatever the rank of the others.
inline bool is_empty_vector(const Shape& shape) { return shape.size() == 1 && shape[0].size.is(0); }
Shape concatenated(const std::vector<Shape>& shapes, int64 dim);
Shape stacked(const std::vector<Shape>& shapes, int64 dim);

std::vector<Shape> split_evenly(const Shape& input, int64 dim, Size split_size);
std::vector<Shape> split_into(const Shape& input, int64 dim, const Sizes& sizes);
// A symbolic size is taken to divide evenly by these two.
std::vector<Shape> chunked(const Shape& input, int64 dim, Size chunks);
std::vector<Shape> sectioned(const Shape& input, int64 dim, Size sections);
std::vector<Shape> cut_at(const Shape& input, int64 dim, const Sizes& indices);
std::vector<Shape> unbound(const Shape& input, int64 dim);

}  // namespace tt::rules
