#include "rules/shape/view.h"

#include "rules/shape/reshape.h"

namespace tt::rules {

Shape permuted(const Shape& input, const Ints& dims) {
  require(dims.size() == rank_of(input), ErrorKind::Shape, "shape ", input, " has ", input.size(),
          " dims, but the order ", dims, " has ", dims.size());
  Shape result;
  for (int64 dim : dims) result.push_back(input[dim]);
  return result;
}

Shape transposed(const Shape& input, int64 dim0, int64 dim1) {
  Shape result = input;
  if (!input.empty()) std::swap(result[position(input, dim0)], result[position(input, dim1)]);
  return result;
}

Shape reversed(const Shape& input, int most_dims) {
  require(rank_of(input) <= most_dims, ErrorKind::Shape, "takes at most ", most_dims,
          " dims, but the shape is ", input, "; use .mT or transpose");
  Shape result;
  for (int i = input.size() - 1; i >= 0; --i) result.push_back(input[i]);
  return result;
}

Shape squeezed(const Shape& input, const std::optional<Ints>& dims) {
  if (input.empty()) return input;
  SmallVector<bool, 8> chosen(input.size(), !dims);
  if (dims) {
    for (int64 dim : *dims) chosen[position(input, dim)] = true;
  }
  Shape result;
  for (int i = 0; i < input.size(); ++i) {
    // A size variable may be 1.
    if (chosen[i] && (input[i].may_be_1 || !input[i].size.known())) throw Undecidable();
    if (!chosen[i] || !input[i].size.is(1)) result.push_back(input[i]);
  }
  return result;
}

Shape unsqueezed(const Shape& input, int64 dim) {
  const Dim* const place = input.begin() + insertion_position(input, dim);
  Shape result(input.begin(), place);
  result.emplace_back(1);
  result.append(place, input.end());
  return result;
}

Shape selected(Shape input, int64 dim, Size index) {
  const int at = position(input, dim);
  const Size size = input[at].size;
  require(!size.known() || !index.known() ||
              (index.word() >= -size.word() && index.word() < size.word()),
          ErrorKind::Axis, "index ", index, " is out of range for axis ", dim, " of shape ", input);
  input.erase(at);
  return input;
}

Shape narrowed(const Shape& input, int64 dim, Size start, Size length) {
  const Size size = input[position(input, dim)].size;
  require(!below(length, 0), ErrorKind::Shape, "the length must not be negative, but is ", length);
  const Size first = below(start, 0) ? start + size : start;
  require(!below(first, 0) && !below(size, first + length), ErrorKind::Axis, length,
          " elements from ", start, " are out of range for axis ", dim, " of shape ", input);
  return resized(input, dim, length);
}

Ints movement(int rank, const Ints& source, const Ints& destination) {
  Ints order;
  for (int dim = 0; dim < rank; ++dim) {
    if (!source.contains(dim)) order.push_back(dim);
  }
  for (int place = 0; place < rank; ++place) {
    for (int i = 0; i < source.size(); ++i) {
      if (destination[i] == place) order.insert(place, source[i]);
    }
  }
  return order;
}

Shape moved(const Shape& input, const Ints& source, const Ints& destination) {
  require(source.size() == destination.size(), ErrorKind::Shape, "the source ", source,
          " and the destination ", destination, " must hold as many dims");
  if (source.size() != 1 || input.empty()) {
    return permuted(input, movement(rank_of(input), source, destination));
  }
  Shape result = input;
  const int from = position(input, source[0]);
  result.erase(from);
  result.insert(insertion_position(result, destination[0]), input[from]);
  return result;
}

Shape windowed(const Shape& input, int64 dim, Size size, Size step) {
  const Size whole = dim_at(input, dim).size;
  require(!below(step, 1), ErrorKind::Value, "the step must be positive, but is ", step);
  require(!below(size, 0) && !below(whole, size), ErrorKind::Shape, "a window of size ", size,
          " does not fit in axis ", dim, " of shape ", input);
  return (input.empty() ? input : resized(input, dim, (whole - size) / step + 1)) +
         Shape{Dim(size)};
}

Shape strided_shape(const Sizes& size, const Sizes& stride) {
  require(size.size() == stride.size(), ErrorKind::Shape, "the sizes ", size, " and the strides ",
          stride, " must be as many");
  return sized(size);
}

Shape without_parts(const Shape& input) {
  require(!input.empty() && !differ(dim_at(input, -1).size, 2), ErrorKind::Shape,
          "the last dim must have size 2, but the shape is ", input);
  return drop_last(input, 1);
}

void require_no_gradient(const TensorType& type, const char* what) {
  require(type.gradient.may_be(Gradient::Without), ErrorKind::Gradient, what,
          " has a gradient, which cannot follow; detach() it, or assign to .data");
}

}  // namespace tt::rules
