#include "composites/conv/grid.h"

#include "composites/operators.h"
#include "composites/reduce/reduce.h"
#include "core/modes.h"
#include "generated/conv/grid.h"
#include "generated/creation/convert.h"
#include "generated/reduce/reduce.h"
#include "generated/shape/join.h"

namespace tt::ops {

Tensor sampled_images(const Tensor& input, const Tensor& grid, const std::string& mode,
                      const std::string& padding_mode, bool align_corners) {
  const Ints orders(input.rank() - 2, 0);
  return to(grid_values(widened(input), widened(grid), mode, padding_mode, align_corners, orders),
            input.dtype());
}

Tensor grid_gradient(const Tensor& grad, const Tensor& input, const Tensor& grid,
                     const std::string& mode, const std::string& padding_mode, bool align_corners,
                     const Ints& orders) {
  if (!modes.grad_enabled) {
    return grid_slopes(grad, input, grid, mode, padding_mode, align_corners, orders);
  }
  Tensors slopes;
  for (int axis = 0; axis < orders.size(); ++axis) {
    Ints higher = orders;
    ++higher[axis];
    slopes.push_back(
        sum(grad * grid_values(input, grid, mode, padding_mode, align_corners, higher), Ints{1}));
  }
  return stack(slopes, -1);
}

}  // namespace tt::ops
