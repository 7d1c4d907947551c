// Shapes of tensors whose elements are repeated, rolled or combined.
#pragma once

#include "rules/broadcast.h"

namespace tt::rules {

// The counts line up with the last dims. `repeated` needs one for every dim.
Shape tiled(const Shape& input, const Sizes& counts);
Shape repeated(const Shape& input, const Sizes& counts);
Shape interleaved(const Shape& input, Size repeats, std::optional<int64> dim,
                  std::optional<Size> output_size);
Shape interleaved_by_data(const Shape& input, const Shape& repeats, std::optional<int64> dim,
                          std::optional<Size> output_size);

void require_shifts(const Shape& input, const Sizes& shifts, const std::optional<Ints>& dims);
Shape rotated(const Shape& input, Size turns, const Ints& dims);

// A dim for each vector; with `xy`, the first two swap.
Shape grid_of(const std::vector<Shape>& vectors, bool xy);
Shape cartesian_shape(const std::vector<Shape>& vectors);
Shape combinations_shape(const Shape& input, Size length, bool with_replacement);
Shape vander_shape(const Shape& input, std::optional<Size> columns);

}  // namespace tt::rules
