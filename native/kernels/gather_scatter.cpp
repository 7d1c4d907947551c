#include "kernels/gather_scatter.h"

#include "rules/index/subscript.h"

namespace tt {
namespace {

// `index`, with `trailing` more dims of size 1.
IndexMap::IndexedAxis term_for(const Tensor& indexed, int64 dim, const Tensor& index,
                               int trailing) {
  IndexMap::IndexedAxis term{index, dim, indexed.size(dim), indexed.stride(dim)};
  if (trailing == 0) return term;
  Ints sizes = index.sizes(), strides = index.strides();
  sizes.resize(index.rank() + trailing, 1);
  strides.resize(index.rank() + trailing, 0);
  term.index = index.restrided(sizes, std::move(strides));
  return term;
}

Ints strides_beside(const Tensor& indexed, int64 dim) {
  Ints strides = indexed.rank() ? indexed.strides() : Ints(1);
  strides[dim] = 0;
  return strides;
}

}  // namespace

IndexMap elements_at(const Tensor& indexed, int64 dim, const Tensor& index) {
  if (index.numel() == 0) return {{0}, {0}};
  return {index.rank() ? index.sizes() : Ints{1},
          strides_beside(indexed, dim),
          {term_for(indexed, dim, index, 0)}};
}

IndexMap slices_at(const Tensor& indexed, int64 dim, const Tensor& index, bool from_end) {
  Ints sizes = indexed.rank() ? indexed.sizes() : Ints(1);
  sizes[dim] = index.numel();
  const int trailing = sizes.size() - 1 - dim;
  return {std::move(sizes),
          strides_beside(indexed, dim),
          {term_for(indexed, dim, index, trailing)},
          from_end};
}

IndexMap points_at(const Tensor& indexed, const Tensors& indices, const Ints& dims, bool from_end) {
  IndexMap index_map{.from_end = from_end};
  for (int i = 0; i < indexed.rank(); ++i) {
    if (dims.contains(i)) continue;
    index_map.sizes.push_back(indexed.size(i));
    index_map.strides.push_back(indexed.stride(i));
  }
  const int place = dims.back() - dims[0] == dims.size() - 1 ? dims[0] : 0;
  const int trailing = index_map.sizes.size() - place;
  Shape points;
  for (int i = 0; i < dims.size(); ++i) {
    points = rules::broadcast(points, shape_of(indices[i].sizes()));
    index_map.terms.push_back(term_for(indexed, dims[i], indices[i], trailing));
  }
  for (int i = 0; i < points.size(); ++i) {
    index_map.sizes.insert(place + i, points[i].size.word());
    index_map.strides.insert(place + i, 0);
  }
  return index_map;
}

Tensor part_under(const Tensor& src, const Tensor& index) {
  if (src.rank() != index.rank()) return src.restrided({}, {});
  return src.restrided(index.sizes(), src.strides());
}

void fail_out_of_range(int64 index, int64 axis, int64 size) {
  fail(ErrorKind::Index, "index ", index, " is out of range for axis ", axis, " of size ", size);
}

}  // namespace tt
