#include "composites/sparse/spmm.h"

#include "composites/operators.h"
#include "composites/reduce/reduce.h"
#include "composites/shape/view.h"
#include "composites/sparse/sparse.h"
#include "core/components.h"
#include "generated/creation/convert.h"
#include "generated/creation/ranges.h"
#include "generated/index/index.h"
#include "generated/reduce/reduce.h"
#include "generated/shape/join.h"
#include "generated/shape/reshape.h"
#include "generated/shape/view.h"
#include "generated/sort/sort.h"
#include "generated/sparse/sparse.h"
#include "kernels/cpu/sparse/spmm.h"

namespace tt::ops {
namespace {

// Calls `visit(piece)` for runs of entries whose rows of `dense` make a small tensor; `piece` cuts
// the run from a vector. There is always at least one.
template <class Visit>
void in_pieces(int64 count, const Tensor& dense, const Visit& visit) {
  const int64 elements = dense.device() == Device::Cpu ? 1 << 17 : 1 << 25;
  const int64 step =
      dense.device() == Device::Meta ? count + 1 : elements / (dense.size(1) + 1) + 1;
  for (int64 start = 0; start == 0 || start < count; start += step) {
    visit([&](const Tensor& all) { return narrow(all, 0, start, std::min(step, count - start)); });
  }
}

// Made at a matrix's first product, and kept.
Tensor compressed_form(const Tensor& sparse, const Tensor& indices) {
  if (sparse.device() != Device::Cpu || !kFloating.may_be(sparse.dtype())) return {};
  // They differ if it has dense dims, or if another thread has just written to it.
  if (components_of(sparse).indices->storage.get() != indices->storage.get()) return {};
  if (!derived_from_components(sparse)) {
    derived_from_components(sparse) = cpu::compressed_rows(indices, sparse.size(0), sparse.size(1));
  }
  return derived_from_components(sparse);
}

// Contracts the first dim of `dense` with the columns of `sparse`, or if `transposed`, its rows.
Tensor contracted(const Tensor& sparse, bool transposed, const Tensor& dense) {
  const Entries entries = entries_of(sparse, 2);
  Ints sizes = dense.sizes();
  int64 width = 1;
  for (int dim = 1; dim < dense.rank(); ++dim) width *= sizes[dim];
  sizes[0] = sparse.size(transposed);
  const Tensor product = product_of_entries(
      select(entries.indices, 0, transposed), select(entries.indices, 0, !transposed),
      entries.values, reshape(dense, {dense.size(0), width}), sizes[0], !transposed,
      transposed ? Tensor() : compressed_form(sparse, entries.indices));
  return dense.rank() == 2 ? product : reshape(product, sizes);
}

}  // namespace

Tensor mixed_product(const Tensor& left, const Tensor& right) {
  const bool transposed = is_sparse(right);
  const Tensor &sparse = transposed ? right : left, &dense = transposed ? left : right;
  if (dense.rank() == 1 || (dense.rank() == 2 && !transposed)) {
    return contracted(sparse, transposed, dense);
  }
  const int64 dim = transposed ? -1 : -2;
  const Tensor product = contracted(sparse, transposed, movedim(dense, {dim}, {0}));
  return contiguous(movedim(product, {0}, {dim}));
}

Tensor mixed_linear(const Tensor& input, const Tensor& weight, const Tensor& bias) {
  const Tensor product =
      is_sparse(input) ? contracted(input, false, t(weight))
                       : movedim(contracted(weight, false, movedim(input, {-1}, {0})), {0}, {-1});
  return contiguous(bias ? product + bias : product);
}

Tensor stored_rows_product(const Tensor& sparse, const Tensor& dense) {
  const Entries entries = entries_of(sparse, 2);
  const Results rows = unique_consecutive_inverse(select(entries.indices, 0, 0));
  const Tensor values = product_of_entries(rows[1], select(entries.indices, 0, 1), entries.values,
                                           dense, rows[0].size(0), true);
  return assembled(unsqueeze(rows[0], 0), values, {sparse.size(0), dense.size(1)});
}

Tensor weighted_rows(const Tensor& rows, const Tensor& columns, const Tensor& values,
                     const Tensor& dense, int64 height, bool rows_in_order,
                     const Tensor& compressed) {
  const bool needs_copy = !dense.is_contiguous() || kHalf.may_be(dense.dtype());
  if (needs_copy && columns.size(0) < dense.size(0)) {  // only the rows that are used
    return weighted_rows(rows, arange(columns.size(0), {}, {}, {}, columns.device()), values,
                         index_select(dense, 0, columns), height, rows_in_order, Tensor());
  }
  const Tensor weights = widened(values), source = contiguous(widened(dense));
  const TensorType type{.device = dense.device(),
                        .dtype = source.dtype(),
                        .shape = shape_of({height, dense.size(1)})};
  if (dense.device() == Device::Cpu && kFloating.may_be(dense.dtype())) {
    const Tensor result = Tensor::empty(type.shape, source.dtype(), Device::Cpu);
    cpu::sum_weighted_rows(result, contiguous(rows), contiguous(columns), contiguous(weights),
                           source, rows_in_order, compressed);
    return to(result, dense.dtype());
  }
  const Tensor result = zeros_of(type);
  in_pieces(values.size(0), dense, [&](const auto& piece) {
    index_add_(result, 0, piece(rows),
               unsqueeze(piece(weights), 1) * index_select(source, 0, piece(columns)));
  });
  return to(result, dense.dtype());
}

Tensor row_dots(const Tensor& left, const Tensor& rows, const Tensor& right,
                const Tensor& columns) {
  Tensors dots;
  in_pieces(rows.size(0), left, [&](const auto& piece) {
    dots.push_back(sum(widened(index_select(left, 0, piece(rows))) *
                           widened(index_select(right, 0, piece(columns))),
                       Ints{1}));
  });
  return to(cat(dots), left.dtype());
}

}  // namespace tt::ops
