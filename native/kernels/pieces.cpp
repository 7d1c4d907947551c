#include "kernels/pieces.h"

#include "kernels/strides.h"
#include "rules/index/subscript.h"

namespace tt {

Placement subscripted_place(const Tensor& input, const Subscript& key) {
  using Kind = Selector::Kind;
  Placement place;
  int dim = 0;
  int64 shift = 0;
  const auto keep = [&](int count) {
    for (; count > 0; --count) place.strides.push_back(input.stride(dim++));
  };
  for (const Selector& selector : key) {
    if (selector.kind == Kind::Ellipsis) {
      int untaken = input.rank();
      for (const Selector& other : key) untaken -= rules::dims_taken(other);
      keep(untaken);
    } else if (selector.kind == Kind::NewDim) {
      place.strides.push_back(dim < input.rank() ? input.size(dim) * input.stride(dim) : 1);
    } else if (selector.kind == Kind::Integer) {
      const int64 index = selector.start->word();
      shift += (index < 0 ? index + input.size(dim) : index) * input.stride(dim);
      ++dim;
    } else {
      const rules::Span span = rules::slice_span(selector, input.size(dim));
      const int64 stride = input.stride(dim++);
      shift += span.first.word() * stride;
      // A step past the end could overflow, and is never taken.
      place.strides.push_back(span.length.word() > 1 ? stride * selector.step.word() : stride);
    }
  }
  keep(input.rank() - dim);
  place.byte_shift = shift * input.item_size();
  return place;
}

Placement flipped_place(const Tensor& input, const Ints& dims) {
  Placement place = same_place(input);
  if (input.rank() == 0) return place;
  for (int64 dim : dims) {
    place.byte_shift += (input.size(dim) - 1) * input.stride(dim) * input.item_size();
    place.strides[dim] = -input.stride(dim);
  }
  return place;
}

std::vector<Placement> split_places(const Tensor& input, int64 dim, const Results& pieces) {
  std::vector<Placement> places;
  int64 start = 0;
  for (const Tensor& piece : pieces) {
    places.push_back(narrowed_place(input, dim, start));
    start += piece.size(dim);
  }
  return places;
}

std::vector<Placement> unbound_places(const Tensor& input, int64 dim) {
  std::vector<Placement> places;
  for (int64 i = 0; i < input.size(dim); ++i) places.push_back(selected_place(input, dim, i));
  return places;
}

Placement diagonal_place(const Tensor& input, int64 offset, int64 dim1, int64 dim2) {
  Placement place =
      same_place(input, offset < 0 ? -offset * input.stride(dim1) : offset * input.stride(dim2));
  place.strides.erase(dim1 > dim2 ? dim1 : dim2);
  place.strides.erase(dim1 > dim2 ? dim2 : dim1);
  place.strides.push_back(input.stride(dim1) + input.stride(dim2));
  return place;
}

Placement windows_place(const Tensor& input, int64 dim, int64 step) {
  Placement place = same_place(input);
  if (input.rank() > 0 && step <= input.size(dim)) place.strides[dim] *= step;
  place.strides.push_back(input.stride(dim));
  return place;
}

Placement complex_part_place(const Tensor& input, int part) {
  Placement place = same_place(input);
  if (!kComplex.may_be(input.dtype())) return place;
  for (int64& stride : place.strides) stride *= 2;
  place.byte_shift = part * input.item_size() / 2;
  return place;
}

Placement both_parts_place(const Tensor& input) {
  Placement place = complex_part_place(input, 0);
  place.strides.push_back(1);
  return place;
}

Placement paired_place(const Tensor& input) {
  Placement place = same_place(input);
  place.strides.pop_back();
  bool fits = input.stride(-1) == 1;
  for (int i = 0; i < place.strides.size(); ++i) {
    fits &= input.size(i) == 1 || input.stride(i) % 2 == 0;
    place.strides[i] /= 2;
  }
  require(fits || input.numel() == 0, ErrorKind::Shape, "memory with strides ", input.strides(),
          " does not hold pairs side by side; make it contiguous() first");
  return place;
}

Extent reach_of(const Ints& sizes, const Ints& strides, int64 item_size) {
  if (sizes.contains(0)) return {};
  Size begin = 0, end = item_size;
  for (int i = 0; i < sizes.size(); ++i) {
    Size& side = strides[i] < 0 ? begin : end;
    side = side + Size(sizes[i] - 1) * strides[i] * item_size;
  }
  return {begin.word(), end.word()};
}

Placement strided_place(const Tensor& input, const Ints& sizes, const Ints& strides,
                        std::optional<int64> storage_offset) {
  const int64 item_size = input.item_size(), bytes = input->storage->bytes;
  require(storage_offset.value_or(0) >= 0, ErrorKind::Value,
          "storage_offset must not be negative, but is ", storage_offset.value_or(0));
  // Memory that was first of another dtype may start part of the way through an element.
  const Size skipped = input->offset % item_size;
  const int64 first =
      storage_offset ? (Size(*storage_offset) * item_size + skipped).word() : input->offset;
  const Extent reach = reach_of(sizes, strides, item_size);
  require(sizes.contains(0) || (reach.begin >= -first && reach.end <= bytes - first),
          ErrorKind::Index, "sizes ", sizes, " with strides ", strides, " from offset ",
          first / item_size, " reach outside the memory, which holds ", bytes / item_size,
          " elements");
  return {strides, first - input->offset};
}

}  // namespace tt
