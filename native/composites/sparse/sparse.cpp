#include "composites/sparse/sparse.h"

#include "composites/creation/convert.h"
#include "composites/operators.h"
#include "composites/shape/view.h"
#include "core/components.h"
#include "dispatch/call.h"
#include "generated/creation/convert.h"
#include "generated/creation/ranges.h"
#include "generated/index/index.h"
#include "generated/index/masks.h"
#include "generated/index/subscript.h"
#include "generated/pointwise/arithmetic.h"
#include "generated/pointwise/bitwise.h"
#include "generated/pointwise/choose.h"
#include "generated/pointwise/compare.h"
#include "generated/reduce/reduce.h"
#include "generated/reduce/scan.h"
#include "generated/shape/reshape.h"
#include "generated/shape/view.h"
#include "generated/sort/sort.h"
#include "generated/sparse/sparse.h"
#include "rules/axes.h"

// An entry's key is its position among the sparse dims, in row-major order. Every shape's size
// fits 64 bits, so every key does.
namespace tt::ops {
namespace {

Tensor zeros_on(const Tensor& like, const Ints& sizes, DType dtype) {
  return zeros_of({.device = like.device(), .dtype = dtype, .shape = shape_of(sizes)});
}

// The sizes of `tensor`, with its first `dims` dims replaced by one of `count`.
Ints with_rows(const Tensor& tensor, int dims, int64 count) {
  Ints sizes{count};
  for (int dim = dims; dim < tensor.rank(); ++dim) sizes.push_back(tensor.size(dim));
  return sizes;
}

int64 leading_count(const Shape& shape, int dims) {
  int64 count = 1;
  for (int dim = 0; dim < dims; ++dim) count *= shape[dim].size.word();
  return count;
}

Tensor as_rows(const Tensor& dense, int dims) {
  return reshape(dense, with_rows(dense, dims, leading_count(dense.shape(), dims)));
}

// `dims` lists the rows of `indices` that count, most significant first.
Tensor keys_along(const Tensor& indices, const Shape& shape, const Ints& dims) {
  Tensor keys;
  for (int64 dim : dims) {
    const Tensor row = select(indices, 0, dim);
    keys = keys ? add(row, keys, shape[dim].size.word()) : row;
  }
  return keys ? keys : zeros_on(indices, {indices.size(1)}, DType::Int64);
}

// A dim of size 1 is left out, so `shape` may be one that is broadcast.
Tensor keys_of(const Tensor& indices, const Shape& shape) {
  Ints dims;
  for (int dim = 0; dim < indices.size(0); ++dim) {
    if (!shape[dim].size.is(1)) dims.push_back(dim);
  }
  return keys_along(indices, shape, dims);
}

Tensor indices_of(Tensor keys, const Shape& shape, int dims) {
  const Tensor indices = Tensor::empty(Ints{dims, keys.size(0)}, DType::Int64, keys.device());
  for (int dim = dims - 1; dim >= 0 && keys.numel() > 0; --dim) {
    const Tensor row = copy_(select(indices, 0, dim), keys);
    if (dim == 0) break;
    keys = floor_divide(keys, shape[dim].size.word());
    sub_(row, keys, shape[dim].size.word());
  }
  return indices;
}

// The meta device has no keys to compare, and keeps the entries as they come.
bool rise(const Tensor& keys) {
  const int64 pairs = keys.size(0) - 1;
  return pairs < 1 || keys.device() == Device::Meta ||
         item(all(lt(narrow(keys, 0, 0, pairs), narrow(keys, 0, 1, pairs)))).as<bool>();
}

// Sorts the entries, and sums those with one key.
Tensor from_keys(Tensor keys, Tensor values, const Shape& shape) {
  bool distinct = rise(keys);
  if (!distinct) {
    const Tensor order = argsort(keys);
    keys = index_select(keys, 0, order);
    values = index_select(values, 0, order);
    distinct = rise(keys);
  }
  if (!distinct) {
    const Results groups = unique_consecutive_inverse(keys);
    keys = groups[0];
    // The terms are added one by one, so a long sum needs the wider dtype.
    const DType dtype = values.dtype(), wide = kFloating.may_be(dtype)  ? DType::Float64
                                               : kComplex.may_be(dtype) ? DType::Complex128
                                                                        : dtype;
    const Tensor sums = zeros_on(values, with_rows(values, 1, keys.size(0)), wide);
    values = to(index_add_(sums, 0, groups[1], to(values, wide)), dtype);
  }
  const Tensor indices = indices_of(keys, shape, shape.size() - values.rank() + 1);
  return assembled(indices, values, sizes_of(shape));
}

// For each of `keys`, whether the rising `stored` has it, and where.
Results looked_up(const Tensor& stored, const Tensor& keys) {
  if (stored.numel() == 0) return {zeros_on(keys, keys.sizes(), DType::Bool), keys};
  const Tensor places = clamp_max(search_sorted(stored, keys, false), stored.numel() - 1);
  return {eq(index_select(stored, 0, places), keys), places};
}

Tensor true_places(const Tensor& mask) { return select(nonzero(mask), 1, 0); }

// The rows of `indices` as subscripts of a tensor's first dims. A dim of size 1 may be broadcast.
struct Coordinates {
  Coordinates(const Tensor& indices, const Tensor& dense) {
    for (int dim = 0; dim < indices.size(0); ++dim) {
      const Tensor row = select(indices, 0, dim);
      rows.push_back(dense.size(dim) == 1 ? zeros_on(row, row.sizes(), DType::Int64) : row);
      dims.push_back(dim);
    }
  }
  Tensors rows;
  Ints dims;
};

// Comparing them costs far less than matching them up.
bool equal_indices(const Tensor& a, const Tensor& b) {
  return same_sizes(a.shape(), b.shape()) &&
         (a->storage.get() == b->storage.get() ||
          (a.device() != Device::Meta && item(all(eq(a, b))).as<bool>()));
}

bool is_sparse_operand(const Value& value) {
  return value.is_tensor() && is_sparse(value.tensor());
}

// Each gives two lists of entries the same indices: those that both have, or that either has.
void intersect(Entries& a, Entries& b, const Shape& shape) {
  const Results found = looked_up(keys_of(b.indices, shape), keys_of(a.indices, shape));
  const Tensor kept = true_places(found[0]);
  a = {index_select(a.indices, 1, kept), index_select(a.values, 0, kept)};
  b = {a.indices, index_select(b.values, 0, index_select(found[1], 0, kept))};
}

// Both are in order, so an entry's new place is a count of the smaller ones.
Results merged_places(const Tensor& first, const Tensor& second) {
  const Tensor is_new = logical_not(looked_up(first, second)[0]);
  const Tensor of_second = sub_(cumsum(is_new, 0), to(is_new, DType::Int64));
  add_(of_second, search_sorted(first, second, false));
  const Tensor added = masked_select(second, is_new);
  const Tensor of_first = arange(first.numel(), {}, {}, {}, first.device());
  return {add_(of_first, search_sorted(added, first, false)), of_second, added};
}

void unite(Entries& a, Entries& b, const Shape& shape) {
  const Results places = merged_places(keys_of(a.indices, shape), keys_of(b.indices, shape));
  const int64 count = a.count() + places[2].numel();
  const Tensor indices = zeros_on(a.indices, {a.sparse_dims(), count}, DType::Int64);
  const auto spread = [&](Entries& entries, const Tensor& to) {
    const Tensor values = zeros_on(a.values, with_rows(a.values, 1, count), a.values.dtype());
    entries = {index_copy_(indices, 1, to, entries.indices),
               index_copy_(values, 0, to, entries.values)};
  };
  spread(a, places[0]);
  spread(b, places[1]);
}

Tensor of_two_sparse(const Operation& operation, Arguments& arguments,
                     void (*align)(Entries&, Entries&, const Shape&)) {
  const Tensor first = arguments[0].tensor(), second = arguments[1].tensor();
  Entries a = entries_of(first, components_of(second).indices.size(0));
  Entries b = entries_of(second, a.sparse_dims());
  if (!equal_indices(a.indices, b.indices)) align(a, b, first.shape());
  arguments[0] = std::move(a.values);
  arguments[1] = std::move(b.values);
  return assembled(a.indices, call(operation, arguments)[0], first.sizes());
}

}  // namespace

Entries entries_of(const Tensor& sparse) {
  const Tensor indices = components_of(sparse).indices;
  return {indices, values_of_entries(sparse, indices)};
}

Entries entries_of(const Tensor& sparse, int sparse_dims) {
  const Entries entries = entries_of(sparse);
  const int more = sparse_dims - entries.sparse_dims();
  if (more <= 0) return entries;
  const int64 each =
      leading_count(rules::take_last(sparse.shape(), entries.values.rank() - 1), more);
  const Tensor within = arange(entries.count() ? each : 0, {}, {}, {}, sparse.device());
  const Tensor keys = add(within, unsqueeze(keys_of(entries.indices, sparse.shape()), 1), each);
  return {indices_of(flatten(keys), sparse.shape(), sparse_dims),
          as_rows(entries.values, more + 1)};
}

Tensor kept_as_part(const Tensor& tensor) {
  const bool sealed = tensor->storage->read_only && !tensor->storage->exposed;
  return sealed && tensor.is_contiguous() ? tensor : clone(tensor);
}

Tensor joined_components(const Tensor& indices, const Tensor& values, const Shape& shape) {
  // Indices are always made here, so they need no copy.
  return from_components(shape, values.dtype(), {kept_as_part(values), contiguous(indices)});
}

Tensor stored_part(const Tensor& sparse, bool values) {
  const Components& components = stored_components(sparse);
  return (values ? components.values : components.indices).without_history();
}

Tensor values_at(const Tensor& tensor, const Tensor& indices, const Shape& shape) {
  const int dims = indices.size(0);
  if (!is_sparse(tensor)) {
    Tensor dense = tensor;
    while (dense.rank() < shape.size()) dense = unsqueeze(dense, 0);
    for (int dim = 0; dim < dims && !dense.requires_grad(); ++dim) {
      if (dense.stride(dim) == 0 && dense.size(dim) > 1) dense = narrow(dense, dim, 0, 1);
    }
    if (dims > 1 && !dense.is_contiguous()) {  // merging its dims would copy it whole
      const Coordinates at(indices, dense);
      return pick(dense, at.rows, at.dims);
    }
    return index_select(as_rows(dense, dims), 0, keys_of(indices, dense.shape()));
  }
  const Entries entries = entries_of(tensor, dims);
  if (equal_indices(entries.indices, indices)) return entries.values;
  // Where `tensor` has more sparse dims, several of its entries lie in one wanted row.
  const Tensor own = keys_of(narrow(entries.indices, 0, 0, dims), shape);
  const Results found = looked_up(keys_of(indices, shape), own);
  const Tensor kept = true_places(found[0]);
  Tensor rows = index_select(found[1], 0, kept);
  for (int dim = dims; dim < entries.sparse_dims(); ++dim) {
    rows = add(index_select(select(entries.indices, 0, dim), 0, kept), rows, tensor.size(dim));
  }
  const Tensor zeros = zeros_on(tensor, with_rows(tensor, dims, indices.size(1)), tensor.dtype());
  const Tensor filled = index_copy(as_rows(zeros, entries.sparse_dims() - dims + 1), 0, rows,
                                   index_select(entries.values, 0, kept));
  return reshape_like(filled, zeros.shape());
}

Tensor host_number(const Scalar& number, DType dtype) { return constant({.dtype = dtype}, number); }

Tensor without_entries(const TensorType& type) {
  const Device device = type.device.value();
  return from_components(type.shape, type.dtype.value(),
                         {Tensor::empty(Ints{0}, type.dtype.value(), device),
                          Tensor::empty(Ints{type.shape.size(), 0}, DType::Int64, device)});
}

Tensor checked_coo(const Tensor& given, const Tensor& values, const TensorType& type) {
  const Tensor indices = converted(given, {.device = type.device, .dtype = DType::Int64});
  Shape shape = type.shape;
  for (int dim = 0; dim < indices.size(0); ++dim) {
    Size& size = shape[dim].size;
    if (indices.numel() == 0 || indices.device() == Device::Meta) {
      require(size.known() || indices.numel() == 0, ErrorKind::Device,
              "the size depends on the data, and the meta device has none");
      if (!size.known()) size = 0;
      continue;
    }
    const Tensor row = select(indices, 0, dim);
    const int64 least = item(amin(row)).as<int64>(), most = item(amax(row)).as<int64>();
    require(least >= 0, ErrorKind::Index, "index ", least, " for dim ", dim, " is negative");
    if (!size.known()) size = Size(most) + 1;
    require(most < size.word(), ErrorKind::Index, "index ", most, " is out of range for dim ", dim,
            " of size ", size);
  }
  Tensor::empty(shape, type.dtype.value(), Device::Meta);  // refuses a size that overflows
  return from_keys(keys_of(indices, shape), converted(values, type), shape);
}

Tensor sparsified(const Tensor& input, std::optional<int64> sparse_dims) {
  if (is_sparse(input)) {
    const int64 own = components_of(input).indices.size(0);
    require(sparse_dims.value_or(own) == own, ErrorKind::Value, "the tensor already has ", own,
            " sparse dims");
    return input;
  }
  const int dims = sparse_dims.value_or(input.rank());
  const Tensor rows = as_rows(input, dims);
  Tensor stored = to(rows, DType::Bool);
  if (rows.rank() > 1) stored = any(flatten(stored, 1), Ints{1});
  const Tensor keys = true_places(stored);
  return assembled(indices_of(keys, input.shape(), dims), index_select(rows, 0, keys),
                   input.sizes());
}

Tensor densified(const Tensor& input) {
  const Entries entries = entries_of(input);
  const int64 count = leading_count(input.shape(), entries.sparse_dims());
  const Tensor rows = zeros_on(input, with_rows(entries.values, 1, count), input.dtype());
  index_copy_(rows, 0, keys_of(entries.indices, input.shape()), entries.values);
  return reshape(rows, input.sizes());
}

Tensor sparse_copy(const Tensor& input, const TensorType& type) {
  const Entries entries = entries_of(input);
  return assembled(converted(entries.indices, {.device = type.device, .dtype = DType::Int64}),
                   converted(entries.values, type), input.sizes());
}

Tensor with_dims_moved(const Operation& operation, Arguments arguments) {
  const Tensor input = arguments[0].tensor();
  // To learn where each dim goes, the dense view is applied to a stand-in whose strides are the
  // dims' numbers.
  Ints numbers;
  for (int dim = 0; dim < input.rank(); ++dim) numbers.push_back(dim);
  arguments[0] =
      Tensor::empty(Ints{0}, DType::Bool, Device::Meta).restrided(input.sizes(), numbers);
  const Tensor moved = call(operation, arguments)[0];
  const Ints& order = moved.strides();

  Entries entries = entries_of(input);
  for (int dim = entries.sparse_dims(); dim < input.rank(); ++dim) {
    if (order[dim] != dim) entries = entries_of(input, input.rank());
    if (entries.values.rank() == 1) break;
  }
  const Ints sparse_order(order.begin(), order.begin() + entries.sparse_dims());
  return from_keys(keys_along(entries.indices, input.shape(), sparse_order), entries.values,
                   moved.shape());
}

Tensor sparse_sum(const Tensor& input, const Ints& dims, bool keepdim, DType dtype) {
  const Entries entries = entries_of(input);
  Ints kept_sparse, summed_dense;
  Shape shape;
  for (int dim = 0; dim < input.rank(); ++dim) {
    const bool summed = dims.contains(dim), sparse = dim < entries.sparse_dims();
    if (sparse && !summed) kept_sparse.push_back(dim);
    if (!sparse && summed) summed_dense.push_back(dim - entries.sparse_dims() + 1);
    if (!summed || keepdim) shape.emplace_back(summed ? 1 : input.size(dim));
  }
  Tensor values = to(entries.values, dtype);
  if (!summed_dense.empty()) values = sum(values, summed_dense, keepdim, dtype);
  return from_keys(keys_along(entries.indices, input.shape(), kept_sparse), values, shape);
}

Tensor at_own_entries(const Operation& operation, Arguments arguments) {
  const Tensor sparse = arguments[!is_sparse_operand(arguments[0])].tensor();
  const Tensor indices = components_of(sparse).indices;
  for (Value& value : arguments) {
    if (value.is_tensor()) value = values_at(value.tensor(), indices, sparse.shape());
  }
  return assembled(indices, call(operation, arguments)[0], sparse.sizes());
}

Tensor at_shared_entries(const Operation& operation, Arguments arguments) {
  return of_two_sparse(operation, arguments, intersect);
}

Tensor at_all_entries(const Operation& operation, Arguments arguments) {
  return of_two_sparse(operation, arguments, unite);
}

Tensor at_all_elements(const Operation& operation, Arguments arguments) {
  for (Value& value : arguments) {
    if (is_sparse_operand(value)) value = densified(value.tensor());
  }
  return call(operation, arguments)[0];
}

void update_at_entries(const Operation& operation, Arguments arguments) {
  const Tensor dense = arguments[0].tensor(), sparse = arguments[1].tensor();
  const Entries entries = entries_of(sparse);
  if (entries.sparse_dims() == 0 || !same_sizes(dense.shape(), sparse.shape())) {
    arguments[1] = densified(sparse);
    return call_into(operation, arguments, {dense}, true);
  }
  const Coordinates at(entries.indices, dense);
  arguments[0] = pick(dense, at.rows, at.dims);
  arguments[1] = entries.values;
  put_picked_(dense, at.rows, at.dims, call(operation, arguments)[0], false);
}

}  // namespace tt::ops
