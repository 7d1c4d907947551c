#include "kernels/strides.h"

namespace tt {

std::optional<Ints> strides_for_shape(const Tensor& input, const Shape& shape) {
  if (input.is_contiguous()) return contiguous_strides(shape);
  Ints strides(shape.size());
  // Strides are assigned from the last dim backwards. `left` counts the input's elements, `step`
  // apart, that have not yet been given to a dim of the new shape.
  int source = input.rank();
  int64 left = 1, step = 1;
  for (int i = shape.size() - 1; i >= 0; --i) {
    const int64 size = shape[i].size.word();
    while (left % size != 0) {
      if (input.size(--source) == 1) continue;
      if (left == 1) step = input.stride(source);
      if (input.stride(source) != step * left) return std::nullopt;
      left *= input.size(source);
    }
    strides[i] = step;
    step *= size;
    left /= size;
  }
  return strides;
}

Placement same_place(const Tensor& input, int64 shift) {
  return {input.strides(), shift * input.item_size()};
}

Placement reshaped_place(const Tensor& input, const Shape& shape) {
  if (input.is_contiguous()) return {contiguous_strides(shape)};
  std::optional<Ints> strides = strides_for_shape(input, shape);
  require(bool(strides), ErrorKind::Shape, "shape ", input.shape(), " with strides ",
          input.strides(), " cannot be seen as ", shape, " without a copy; use reshape");
  return {std::move(*strides)};
}

Placement reinterpreted_place(const Tensor& input, DType dtype) {
  const int64 from = input.item_size(), to = size_of(dtype);
  const int64 alignment = kComplex.may_be(dtype) ? to / 2 : to;
  bool fits = reinterpret_cast<std::uintptr_t>(input.data()) % alignment == 0;
  Placement place = same_place(input);
  if (from != to) {
    fits &= input.stride(-1) == 1 || input.size(-1) <= 1;
    for (int i = 0; i + 1 < input.rank(); ++i) {
      fits &= input.size(i) <= 1 || input.stride(i) * from % to == 0;
      place.strides[i] = input.stride(i) * from / to;
    }
    place.strides.back() = 1;
  }
  require(fits || input.numel() == 0, ErrorKind::Shape, "memory with strides ", input.strides(),
          " is not aligned for ", dtype, "; clone() it first");
  return place;
}

Placement broadcast_place(const Tensor& input, int rank) {
  return {broadcast_strides(input, rank)};
}

Placement permuted_place(const Tensor& input, const Ints& sources) {
  Placement place;
  for (int64 source : sources) place.strides.push_back(source < 0 ? 1 : input.stride(source));
  return place;
}

Placement transposed_place(const Tensor& input, int64 dim0, int64 dim1) {
  Placement place = same_place(input);
  if (input.rank() > 0) std::swap(place.strides[dim0], place.strides[dim1]);
  return place;
}

Placement reversed_place(const Tensor& input) {
  Placement place;
  for (int i = input.rank() - 1; i >= 0; --i) place.strides.push_back(input.stride(i));
  return place;
}

Placement narrowed_place(const Tensor& input, int64 dim, int64 start) {
  return same_place(input, (start < 0 ? start + input.size(dim) : start) * input.stride(dim));
}

Placement selected_place(const Tensor& input, int64 dim, int64 index) {
  Placement place = narrowed_place(input, dim, index);
  place.strides.erase(dim);
  return place;
}

}  // namespace tt
