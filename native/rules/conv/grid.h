// Shapes of sampling grids, and of the images that are read at them.
#pragma once

#include "rules/broadcast.h"

namespace tt::rules {

// The batch, the channels of `input` and the points of `grid`.
Shape sampled_at_grid(const Shape& input, const Shape& grid);
void require_grid_mode(const Shape& input, const std::string& mode);
// `size` is that of the images: (batch, channels, height, width), or with a depth too.
Shape affine_grid_shape(const Shape& theta, const Sizes& size);

}  // namespace tt::rules
