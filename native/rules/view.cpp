#include "rules/view.h"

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

Shape unsqueezed(Shape input, int64 dim) {
  input.insert(insertion_position(input, dim), Dim(1));
  return input;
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

}  // namespace tt::rules
