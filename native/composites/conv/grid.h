#pragma once

#include "core/value.h"

namespace tt::ops {

Tensor sampled_images(const Tensor& input, const Tensor& grid, const std::string& mode,
                      const std::string& padding_mode, bool align_corners);
// The gradient by `grid`. It uses one fused kernel, unless it is itself to be differentiated.
Tensor grid_gradient(const Tensor& grad, const Tensor& input, const Tensor& grid,
                     const std::string& mode, const std::string& padding_mode, bool align_corners,
                     const Ints& orders);

}  // namespace tt::ops
