#include "kernels/strided.h"

#include <cstdlib>

namespace tt {

Strided::Strided(const Shape& shape) : rank(shape.size()) {
  for (int dim = 0; dim < rank; ++dim) sizes[dim] = shape[rank - 1 - dim].size.word();
  if (rank == 0) sizes[rank++] = 1;
}

Strided::Strided(const Ints& outermost_first) : rank(outermost_first.size()) {
  require(rank <= kMaxRank, ErrorKind::Shape, "needs more than ", kMaxRank, " dims");
  for (int dim = 0; dim < rank; ++dim) sizes[dim] = outermost_first[rank - 1 - dim];
  if (rank == 0) sizes[rank++] = 1;
}

void Strided::add(const Tensor& tensor) {
  const int own_rank = tensor.rank();
  const int64 item_size = tensor.item_size();
  for (int dim = 0; dim < rank; ++dim) {
    const int own = own_rank - 1 - dim;
    const bool moves = own >= 0 && !tensor.shape()[own].size.is(1);
    strides[dim][operands] = moves ? tensor.strides()[own] * item_size : 0;
  }
  ++operands;
}

void Strided::add(const Ints& element_strides, int64 item_size) {
  for (int dim = 0; dim < rank; ++dim) {
    const int own = element_strides.size() - 1 - dim;
    strides[dim][operands] = own >= 0 ? element_strides[own] * item_size : 0;
  }
  ++operands;
}

void Strided::swap_dims(int a, int b) {
  std::swap(sizes[a], sizes[b]);
  for (int k = 0; k < operands; ++k) std::swap(strides[a][k], strides[b][k]);
}

void Strided::sort_by(int operand) {
  const auto step = [&](int dim) { return std::abs(strides[dim][operand]); };
  for (int next = 1; next < rank; ++next) {
    if (sizes[next] == 1) continue;
    for (int dim = next; dim > 0 && (sizes[dim - 1] == 1 || step(dim) < step(dim - 1)); --dim) {
      swap_dims(dim, dim - 1);
    }
  }
}

void Strided::coalesce() {
  int last = 0;
  for (int dim = 1; dim < rank; ++dim) {
    if (sizes[dim] == 1) continue;
    if (sizes[last] != 1) {
      bool continues = true;
      for (int k = 0; k < operands; ++k) {
        continues &= strides[dim][k] == strides[last][k] * sizes[last];
      }
      if (continues) {
        sizes[last] *= sizes[dim];
        continue;
      }
      ++last;
    }
    sizes[last] = sizes[dim];
    for (int k = 0; k < operands; ++k) strides[last][k] = strides[dim][k];
  }
  rank = last + 1;
}

int64 Strided::numel() const {
  int64 product = 1;
  for (int dim = 0; dim < rank; ++dim) product *= sizes[dim];
  return product;
}

Odometer::Odometer(const Strided& space, int64 position) : space_(space) {
  for (int k = 0; k < space.operands; ++k) offsets[k] = 0;
  for (int dim = 0; dim < space.rank; ++dim) {
    index[dim] = 0;
    if (position == 0) continue;
    index[dim] = position % space.sizes[dim];
    position /= space.sizes[dim];
    for (int k = 0; k < space.operands; ++k) offsets[k] += index[dim] * space.strides[dim][k];
  }
}

}  // namespace tt
