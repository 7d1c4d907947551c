// Reading images at the points of a grid, and its two gradients, for float32 and float64. `orders`
// says how often the interpolation is differentiated by each coordinate.
#pragma once

#include "core/tensor.h"

namespace tt::cpu {

struct GridOptions {
  const std::string& mode;
  const std::string& padding_mode;
  bool align_corners;
  const Ints& orders;
};

void sample_at_grid(const Tensor& result, const Tensor& input, const Tensor& grid,
                    const GridOptions& options);
// The transpose of that: adds each of `values` to the pixels that it would be read from.
void spread_from_grid(const Tensor& result, const Tensor& values, const Tensor& grid,
                      const GridOptions& options);
// The gradient by `grid`.
void slopes_at_grid(const Tensor& result, const Tensor& grad, const Tensor& input,
                    const Tensor& grid, const GridOptions& options);

}  // namespace tt::cpu
