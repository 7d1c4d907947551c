#include "rules/shape/repeat.h"

#include "rules/shape/view.h"

namespace tt::rules {
namespace {

Shape with_total(const Shape& input, std::optional<int64> dim, Size total,
                 std::optional<Size> output_size) {
  if (output_size) {
    require(!below(*output_size, 0) && !differ(total, *output_size), ErrorKind::Shape,
            "output_size is ", *output_size, ", but the repeats add up to ", total);
    total = *output_size;
  }
  if (!dim) return {Dim(total, input.size() == 1 ? input[0].name : Name())};
  return resized(input, *dim, total);
}

Size choose(Size n, Size k) {
  if (below(n, k)) return 0;
  if (below(n - k, k)) k = n - k;
  constexpr int64 kMostSymbolicFactors = 4;
  if (!k.known() || (!n.known() && k.word() > kMostSymbolicFactors)) return Size::unknown();
  Size count = 1;
  for (int64 i = 0; i < k.word(); ++i) count = count * (n - i) / (i + 1);
  return count;
}

}  // namespace

Shape tiled(const Shape& input, const Sizes& counts) {
  Shape result = input;
  while (result.size() < counts.size() && !has_variadic(result)) result.insert(0, Dim(1));
  for (int i = 1; i <= counts.size(); ++i) {
    const Size count = counts[counts.size() - i];
    require(!below(count, 0), ErrorKind::Shape, "the counts ", counts, " hold a negative one");
    Dim& dim = result[position(result, -i)];
    if (!count.is(1)) dim = Dim(numel_of({dim}) * count, dim.name);
  }
  return result;
}

Shape repeated(const Shape& input, const Sizes& counts) {
  if (has_variadic(input))
    return tiled(input.size() > counts.size() ? with_rank(input, counts.size(), "input")
                                              : Shape(counts.size(), Dim(Size::unknown())),
                 counts);
  require(counts.size() >= rank_of(input), ErrorKind::Shape, "shape ", input,
          " needs a count for each dim, but the counts are ", counts);
  return tiled(input, counts);
}

Shape interleaved(const Shape& input, Size repeats, std::optional<int64> dim,
                  std::optional<Size> output_size) {
  require(!below(repeats, 0), ErrorKind::Shape, "repeats must not be negative, but is ", repeats);
  const Size size = numel_of(dim ? Shape{dim_at(input, *dim)} : input);
  return with_total(input, dim, size * repeats, output_size);
}

Shape interleaved_by_data(const Shape& input, const Shape& repeats, std::optional<int64> dim,
                          std::optional<Size> output_size) {
  const Size size = dim ? dim_at(input, *dim).size : numel_of(input), count = numel_of(repeats);
  require(has_variadic(repeats) || (repeats.size() <= 1 && (count.is(1) || !differ(count, size))),
          ErrorKind::Shape, "'repeats' must hold one count or ", size, ", but has shape ", repeats);
  return with_total(input, dim, Size::unknown(), output_size);
}

void require_shifts(const Shape& input, const Sizes& shifts, const std::optional<Ints>& dims) {
  if (dims && !dims->empty()) require_least_rank(input, 1, "input");
  const int wanted = dims && !dims->empty() ? dims->size() : 1;
  require(shifts.size() == wanted, ErrorKind::Shape, "needs ", wanted,
          wanted == 1 ? " shift" : " shifts", ", one for each dim, but got ", shifts);
}

Shape rotated(const Shape& input, Size turns, const Ints& dims) {
  require_least_rank(input, 2, "input");
  require(dims.size() == 2, ErrorKind::Shape, "needs two dims, but got ", dims);
  return turns.value() % 2 ? transposed(input, dims[0], dims[1]) : input;
}

Shape grid_of(const std::vector<Shape>& vectors, bool xy) {
  require(!vectors.empty(), ErrorKind::Value, "needs at least one tensor");
  Shape grid;
  for (const Shape& vector : vectors) {
    require(has_variadic(vector) || vector.size() <= 1, ErrorKind::Shape,
            "takes vectors, but one has shape ", vector);
    grid.push_back(has_variadic(vector) ? Dim(Size::unknown()) : dim_at(vector, 0));
  }
  if (xy && grid.size() > 1) std::swap(grid[0], grid[1]);
  return grid;
}

Shape cartesian_shape(const std::vector<Shape>& vectors) {
  for (const Shape& vector : vectors) require_rank(vector, 1, "tensors");
  const Shape grid = grid_of(vectors, false);
  return grid.size() == 1 ? grid : Shape{Dim(numel_of(grid)), Dim(grid.size())};
}

Shape combinations_shape(const Shape& input, Size length, bool with_replacement) {
  require_rank(input, 1, "input");
  require(!below(length, 0), ErrorKind::Shape, "r must not be negative, but is ", length);
  if (length.is(0)) return {Dim(0)};
  const Size size = numel_of(input);
  return {Dim(choose(with_replacement ? size + length - 1 : size, length)), Dim(length)};
}

Shape vander_shape(const Shape& input, std::optional<Size> columns) {
  require_rank(input, 1, "x");
  require(!columns || !below(*columns, 0), ErrorKind::Shape, "N must not be negative");
  const Dim rows = grid_of({input}, false)[0];
  return {rows, Dim(columns.value_or(rows.size))};
}

}  // namespace tt::rules
