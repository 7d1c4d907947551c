// Finding dims in a shape that, in the static checker, may hold variadic dims such as `*batch`.
#pragma once

#include <optional>

#include "core/type.h"

namespace tt {

Shape operator+(Shape front, const Shape& back);

}  // namespace tt

namespace tt::rules {

bool has_variadic(const Shape& shape);
// Throws Undecidable if the shape has variadic dims.
int rank_of(const Shape& shape);
// These complain only when the rank is certainly wrong. `what` names the argument.
void require_rank(const Shape& shape, int rank, const char* what);
void require_least_rank(const Shape& shape, int rank, const char* what);
// As `require_rank`, and gives the shape with dims of unknown size in place of variadic ones.
Shape with_rank(const Shape& shape, int rank, const char* what);

// The entry of `shape` that holds dim `dim`, which may count from the end. Undecidable when a
// variadic entry lies between that end and the dim.
int position(const Shape& shape, int64 dim);
// As `shape[position(shape, dim)]`, but a 0-d shape has one dim of size 1, as in PyTorch.
Dim dim_at(const Shape& shape, int64 dim);
// The entry before which a new dim goes, to become dim `dim` of the result.
int insertion_position(const Shape& shape, int64 dim);

// A checked index, which counts from the start unless variadic dims are in the way. `extra` is 1
// where a dim is to be inserted.
int64 normalised_dim(const Shape& shape, int64 dim, int extra = 0);
int64 dim_named(const Shape& shape, Name name);
bool has_name(const Shape& shape, Name name);

// Pieces of shapes. `count` dims at the end are dropped or kept.
Shape drop_last(const Shape& shape, int count);
Shape take_last(const Shape& shape, int count);
// Keeps the name.
Shape resized(Shape shape, int64 dim, Size size);

Size numel_of(const Shape& shape);

}  // namespace tt::rules
