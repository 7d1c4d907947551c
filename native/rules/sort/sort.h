// The shapes of sorting, searching and differences.
#pragma once

#include "rules/broadcast.h"

namespace tt::rules {

void require_k(const Shape& input, int64 dim, Size k, int64 least);
Shape top_shape(const Shape& input, int64 dim, Size k);

Shape searched(const Shape& sorted, const Shape& values, const Shape* sorter);
bool searches_right(bool right, const std::optional<std::string>& side);

Shape distinct_shape(const Shape& input, std::optional<int64> dim);
Shape inverse_shape(const Shape& input, std::optional<int64> dim);

Shape differenced(const Shape& input, Size times, int64 dim, const Shape* prepend,
                  const Shape* append);
// One for each pair of neighbours along `dim`.
Shape trapezoids(const Shape& values, const Shape* points, int64 dim);

}  // namespace tt::rules
