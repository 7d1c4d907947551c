#include "composites/index/bags.h"

#include "composites/creation/convert.h"
#include "composites/operators.h"
#include "composites/reduce/reduce.h"
#include "composites/shape/view.h"
#include "composites/values.h"
#include "generated/creation/convert.h"
#include "generated/creation/ranges.h"
#include "generated/index/bags.h"
#include "generated/index/embedding.h"
#include "generated/index/index.h"
#include "generated/index/masks.h"
#include "generated/pointwise/choose.h"
#include "generated/pointwise/compare.h"
#include "generated/reduce/reduce.h"
#include "generated/reduce/scan.h"
#include "generated/shape/join.h"
#include "generated/shape/repeat.h"
#include "generated/shape/reshape.h"
#include "generated/shape/view.h"
#include "generated/sparse/sparse.h"
#include "kernels/gather_scatter.h"

namespace tt::ops {
namespace {

Tensor repeated_value(const Tensor& like, int64 count, const Scalar& value) {
  return constant({.device = like.device(), .dtype = like.dtype(), .shape = {count}}, value);
}

Tensor positions(int64 count, const Tensor& like) {
  return arange(count, {}, {}, {}, like.device());
}

int64 int_at(const Tensor& vector, int64 at) { return value_of(select(vector, 0, at)).as<int64>(); }

void require_rows_of(const Tensor& table, const Tensor& rows) {
  if (rows.numel() == 0) return;
  for (const Tensor& extreme : {amin(rows), amax(rows)}) {
    const int64 row = value_of(extreme).as<int64>();
    if (row < 0 || row >= table.size(0)) fail_out_of_range(row, 0, table.size(0));
  }
}

void require_ordered(const Tensor& bounds, int64 count) {
  require(int_at(bounds, 0) == 0, ErrorKind::Value, "'offsets' must start at 0, not ",
          int_at(bounds, 0));
  require_within(bounds, 0, count, "offsets");
  require(!value_of(any(lt(diff(bounds), 0))).as<bool>(), ErrorKind::Value,
          "'offsets' must not decrease");
}

Tensor maxima(const Bags& bags, const Tensor& table, const Tensor& lengths) {
  const TensorType type{
      .device = table.device(), .dtype = table.dtype(), .shape = {lengths.size(0), table.size(1)}};
  if (table.device() == Device::Cpu && bags.rows.numel() > 0) {
    const Tensor rows = rows_of_maxima(table, bags.rows, bags.bounds);
    return masked_fill(gather(table, 0, rows), unsqueeze(eq(lengths, 0), 1), 0);
  }
  const Tensor values = index_select(table, 0, bags.rows);
  const Tensor owners = unsqueeze(repeat_positions(lengths, bags.rows.numel()), 1);
  return scatter_reduce(zeros_of(type), 0, expand(owners, values.sizes()), values, "amax", false);
}

}  // namespace

Bags bags_of(const Tensor& input, const Tensor& offsets, bool include_last_offset,
             const Tensor& per_sample_weights, std::optional<int64> padding_idx,
             const Tensor& table) {
  Bags bags{to(flatten(input), DType::Int64), Tensor(),
            per_sample_weights ? flatten(per_sample_weights) : Tensor()};
  const int64 count = input.numel();
  if (!offsets) {
    bags.bounds = positions(input.size(0) + 1, input) * input.size(1);
  } else {
    bags.bounds = to(offsets, DType::Int64);
    if (!include_last_offset) {
      bags.bounds = cat({bags.bounds, repeated_value(bags.bounds, 1, offsets.numel() ? count : 0)});
    }
  }
  if (input.device() == Device::Meta) return bags;
  if (offsets) {
    require_ordered(bags.bounds, count);
    const int64 used = int_at(bags.bounds, -1);
    bags.rows = narrow(bags.rows, 0, 0, used);
    if (bags.weights) bags.weights = narrow(bags.weights, 0, 0, used);
  }
  require_rows_of(table, bags.rows);
  if (!padding_idx) return bags;
  const Tensor kept = ne(bags.rows, *padding_idx + (*padding_idx < 0 ? table.size(0) : 0));
  const Tensor kept_before = cat({repeated_value(bags.bounds, 1, 0), cumsum(kept, 0)});
  return {masked_select(bags.rows, kept), index_select(kept_before, 0, bags.bounds),
          bags.weights ? masked_select(bags.weights, kept) : Tensor()};
}

Tensor reduced_bags(const Bags& bags, const Tensor& table, const std::string& mode,
                    bool scale_grad_by_freq) {
  const Tensor lengths = diff(bags.bounds);
  if (mode == "max") return maxima(bags, table, lengths);
  const int64 count = bags.rows.numel();
  const Tensor owners = repeat_positions(lengths, count);
  const bool gathers = scale_grad_by_freq || kHalf.may_be(table.dtype());
  const Tensor dense =
      gathers ? widened(table_rows(bags.rows, table, {}, scale_grad_by_freq)) : table;
  const Tensor weights = mode == "mean" ? index_select(1 / to(lengths, dense.dtype()), 0, owners)
                         : bags.weights ? widened(bags.weights)
                                        : repeated_value(dense, count, 1);
  // The sums are the product of a sparse matrix with the table.
  const Tensor columns = gathers ? positions(count, table) : bags.rows;
  return to(product_of_entries(owners, columns, weights, dense, lengths.size(0), true),
            table.dtype());
}

}  // namespace tt::ops
