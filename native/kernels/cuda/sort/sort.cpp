#include "kernels/cuda/sort/sort.h"

#include "kernels/cuda/addressing.h"
#include "kernels/cuda/runtime/bounds.h"
#include "kernels/cuda/runtime/launch.h"
#include "kernels/cuda/sort/device/sort.h"

namespace tt::cuda {
namespace {

Tensor with_dim_last(const Tensor& tensor, int64 dim) {
  Ints order;
  for (int other = 0; other < tensor.rank(); ++other) {
    if (other != dim) order.push_back(other);
  }
  order.push_back(dim);
  return only_dims(tensor, order);
}

Tensor keys_of(const Tensor& input, bool descending = false) {
  Tensor keys = Tensor::empty(input.shape(), DType::Int64, input.device());
  for_each<kOrdered>(input.numel(), input,
                     MakeKeys{keys.data<uint64>(), elements_of(input), -uint64(descending)});
  return keys;
}

Tensor sorted_rows(const Tensor& input, int64 dim, int64 wanted, bool descending = false) {
  const int64 length = input.size(dim);
  return sorted_entries(keys_of(with_dim_last(input, dim), descending),
                        length ? input.numel() / length : 0, length, wanted);
}

void take_positions(const Tensor& result, int64 dim, const Tensor& entries, int64 first) {
  for_each<kUntyped>(
      result.numel(), result,
      TakePositions{elements_of(with_dim_last(result, dim)), entries.data<SortEntry>(),
                    entries.size(1), first, divisor_of(result.size(dim))});
  remember_positions(result, entries.size(1));
}

}  // namespace

Tensor sorted_entries(const Tensor& keys, int64 rows, int64 length, int64 wanted, int64 words) {
  const auto room = [&] {
    return Tensor::empty(Ints{rows, length, 2}, keys.dtype(), keys.device());
  };
  Tensor sorted = room(), spare = length > SortPass::kFirstRun ? room() : Tensor();
  SortPass pass{sorted.data<SortEntry>(), nullptr, keys.data<uint64>(), words, divisor_of(length),
                SortPass::kFirstRun,      wanted};
  for_each<kUntyped>(rows * length, keys, pass);
  for (; pass.run < length; pass.run *= 2) {
    std::swap(sorted, spare);
    pass.from = std::exchange(pass.to, sorted.data<SortEntry>());
    for_each<kUntyped>(rows * length, keys, pass);
  }
  return sorted;
}

void sorted_positions(const Tensor& result, const Tensor& input, int64 dim, bool descending) {
  take_positions(result, dim, sorted_rows(input, dim, result.size(dim), descending), 0);
}

void ranked_position(const Tensor& result, const Tensor& input, int64 dim, int64 rank) {
  take_positions(result, dim, sorted_rows(input, dim, rank + 1), rank);
}

void median_position(const Tensor& result, const Tensor& input, int64 dim, bool skip_nan) {
  if (input.numel() == 0) return;
  const Tensor entries = sorted_rows(input, dim, input.size(dim));
  for_each<kOrdered>(
      result.numel(), input,
      TakeMedian{result.data<int64>(), entries.data<SortEntry>(), input.size(dim), skip_nan});
  remember_positions(result, input.size(dim));
}

void mode_position(const Tensor& result, const Tensor& input, int64 dim) {
  if (input.numel() == 0) return;
  const Tensor entries = sorted_rows(input, dim, input.size(dim));
  for_teams<kOrdered>(teams_for(input.device(), result.numel(), input.size(dim)), input,
                      TakeMode{result.data<int64>(), entries.data<SortEntry>(), input.size(dim)});
  remember_positions(result, input.size(dim));
}

void sorted_row_positions(const Tensor& result, const Tensor& input) {
  const int64 rows = input.size(0);
  take_positions(result, 0, sorted_entries(keys_of(input), 1, rows, rows, input.size(1)), 0);
}

void is_in(const Tensor& result, const Tensor& elements, const Tensor& candidates, bool invert) {
  const int64 count = candidates.numel();
  const Tensor entries = sorted_entries(keys_of(candidates), 1, count, count);
  for_each<kOrdered>(
      result.numel(), elements,
      IsIn{result.data<bool>(), elements_of(elements), {entries.data<SortEntry>(), count}, invert});
}

}  // namespace tt::cuda
