#include "kernels/pieces.h"

#include "kernels/strides.h"
#include "rules/subscript.h"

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

}  // namespace tt
