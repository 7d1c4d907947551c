#include "composites/sort/sort.h"

#include "composites/creation/convert.h"
#include "composites/operators.h"
#include "generated/creation/convert.h"
#include "generated/index/index.h"
#include "generated/index/masks.h"
#include "generated/pointwise/compare.h"
#include "generated/reduce/reduce.h"
#include "generated/reduce/scan.h"
#include "generated/reduce/statistics.h"
#include "generated/shape/join.h"
#include "generated/shape/reshape.h"
#include "generated/shape/view.h"
#include "generated/sort/order_statistics.h"
#include "generated/sort/sort.h"
#include "kernels/cpu/sort/sort.h"

namespace tt::ops {
namespace {

// Whether each element, or each slice along dim 0, differs from the one before it.
Tensor starts_of_runs(const Tensor& input) {
  const int64 count = input.size(0);
  const Tensor first =
      constant({.device = input.device(), .dtype = kBool, .shape = {Dim(count > 0)}}, true);
  if (count == 0) return first;
  const Tensor differs = ne(narrow(input, 0, 1, count - 1), narrow(input, 0, 0, count - 1));
  return cat({first, input.rank() == 1 ? differs : any(flatten(differs, 1), Ints{1})}, 0);
}

}  // namespace

Results values_at(const Tensor& input, const Tensor& positions, int64 dim, bool keepdim) {
  const Tensor values = gather(input, dim, positions);
  if (keepdim) return {values, positions};
  return {squeeze(values, Ints{dim}), squeeze(positions, Ints{dim})};
}

Tensor sorted_along_first(const Tensor& input) {
  if (input.device() != Device::Cpu || input.requires_grad() ||
      !cpu::can_sort_values(input.dtype())) {
    return sort(input, 0)[0];
  }
  const Tensor result = Tensor::empty(input.shape(), input.dtype(), input.device());
  cpu::sorted_values(result, input, 0);
  return result;
}

Tensor middle_value(const Tensor& input, bool skip_nan) {
  if (input.numel() == 0) {
    return constant({.device = input.device(), .dtype = input.dtype()}, __builtin_nan(""));
  }
  const Tensor flat = reshape(input, {-1});
  return values_at(flat, median_position(flat, 0, skip_nan), 0, false)[0];
}

Tensor insertion_points(const Tensor& sorted, const Operand& values, bool right,
                        const Tensor& sorter, bool as_int32) {
  require(!as_int32 || sorted.size(-1) < int64(1) << 31, ErrorKind::Overflow,
          "int32 cannot index a row of ", sorted.size(-1), " elements");
  const Tensor rows = sorter ? gather(sorted, -1, sorter) : sorted;
  const Tensor points = search_sorted(rows, as_tensor_like(values, sorted), right);
  return as_int32 ? to(points, DType::Int32) : points;
}

Results distinct_values(const Tensor& input, std::optional<int64> dim, bool everywhere,
                        bool with_inverse, bool with_counts) {
  require(input.device() != Device::Meta, ErrorKind::Device,
          "the result's size depends on the data, and the meta device has none");
  Tensor items = dim ? movedim(input, Ints{*dim}, Ints{0}) : reshape(input, {-1});
  Tensor order;
  if (everywhere) {
    order = items.rank() == 1 ? argsort(items) : sorted_row_positions(flatten(items, 1));
    items = index_select(items, 0, order);
  }
  const Tensor is_start = starts_of_runs(items);
  const Tensor values = items.rank() == 1
                            ? masked_select(items, is_start)
                            : index_select(items, 0, reshape(nonzero(is_start), {-1}));
  Results results{dim ? contiguous(movedim(values, Ints{0}, Ints{*dim})) : values};
  if (!with_inverse && !with_counts) return results;
  const Tensor groups = cumsum(is_start, 0) - 1;
  if (with_inverse) {
    const Tensor inverse = everywhere ? scatter(groups, 0, order, groups) : groups;
    results.push_back(dim ? inverse : reshape(inverse, input.sizes()));
  }
  if (with_counts) results.push_back(count_bins(groups, Tensor(), values.size(0)));
  return results;
}

}  // namespace tt::ops
