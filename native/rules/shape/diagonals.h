// Shapes of diagonals and triangles. A positive offset lies above the main diagonal.
#pragma once

#include "rules/axes.h"

namespace tt::rules {

// The diagonal goes last, and has a name if both dims have the same.
Shape diagonal_of(const Shape& input, Size offset, int64 dim1, int64 dim2);
// Both new dims take the name of the input's last.
Shape around_diagonal(const Shape& input, Size offset, int64 dim1, int64 dim2);
Shape diag_shape(const Shape& input, Size offset);

// A tensor of at most two dims as a matrix.
Shape as_block(const Shape& shape);
Shape block_diagonal(const std::vector<Shape>& blocks);

// Two rows of coordinates, for the elements on and below a diagonal.
Shape lower_triangle_indices(Size rows, Size columns, Size offset);

}  // namespace tt::rules
