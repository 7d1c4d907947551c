#include "rules/conv/grid.h"

namespace tt::rules {

Shape sampled_at_grid(const Shape& input, const Shape& grid) {
  const int rank = !has_variadic(input)  ? input.size()
                   : !has_variadic(grid) ? grid.size()
                                         : int(dim_at(grid, -1).size.value()) + 2;
  require(rank == 4 || rank == 5, ErrorKind::Shape,
          "'input' and 'grid' must both have 4 dims, or 5 for volumes, but have shapes ", input,
          " and ", grid);
  const Shape images = with_rank(input, rank, "input"), points = with_rank(grid, rank, "grid");
  require(bool(unified(points.back(), Dim(rank - 2))), ErrorKind::Shape, "'grid' must hold ",
          rank - 2, " coordinates at axis -1, but has shape ", grid);
  for (int i = 2; i < rank; ++i) {
    require(!images[i].size.is(0), ErrorKind::Shape, "'input' has no pixels in shape ", input);
  }
  return Shape{matched(images, 0, points, 0), images[1]} +
         Shape(points.begin() + 1, points.end() - 1);
}

void require_grid_mode(const Shape& input, const std::string& mode) {
  require(mode != "bicubic" || rank_of(input) != 5, ErrorKind::Shape,
          "mode 'bicubic' takes images, not volumes such as ", input);
}

Shape affine_grid_shape(const Shape& theta, const Sizes& size) {
  const int dims = size.size() - 2;
  require(dims == 2 || dims == 3, ErrorKind::Shape,
          "'size' must hold a batch, channels and 2 or 3 more sizes, but is ", size);
  for (Size each : size) {
    require(!below(each, 1), ErrorKind::Shape, "'size' must be positive, but is ", size);
  }
  const Shape matrices = with_rank(theta, 3, "theta");
  const std::optional<Dim> batch = unified(matrices[0], size[0]);
  require(batch && unified(matrices[1], Dim(dims)) && unified(matrices[2], Dim(dims + 1)),
          ErrorKind::Shape, "'theta' has shape ", theta, ", expected ",
          Sizes{size[0], dims, dims + 1}, " for size ", size);
  Shape result{*batch};
  for (int i = 2; i < size.size(); ++i) result.push_back(size[i]);
  result.push_back(Dim(dims));
  return result;
}

}  // namespace tt::rules
