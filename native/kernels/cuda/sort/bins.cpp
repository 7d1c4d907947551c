#include "kernels/cuda/sort/bins.h"

#include "kernels/cuda/addressing.h"
#include "kernels/cuda/copy.h"
#include "kernels/cuda/runtime/launch.h"
#include "kernels/cuda/sort/device/bins.h"

namespace tt::cuda {

void search_sorted(const Tensor& result, const Tensor& sorted, const Tensor& values, bool right) {
  const int64 per_row = sorted.rank() == 1 ? values.numel() : values.size(-1);
  const Tensor needles = packed(values, sorted.dtype());
  for_each<kOrdered>(values.numel(), sorted,
                     SearchSorted{result.data<int64>(), rows_of(sorted, -1), elements_of(needles),
                                  sorted.size(-1), divisor_of(per_row), right});
}

void count_bins(const Tensor& result, const Tensor& bins, const Tensor& weights) {
  const Tensor indices = packed(bins, DType::Int64), amounts = packed(weights, DType::Float64);
  const WorkingResult totals(result, weights ? DType::Float64 : DType::Int64);
  fill(totals.tensor, 0);
  for_each<DTypes(DType::Int64) | DType::Float64>(
      bins.numel(), totals.tensor,
      CountBins{elements_of(totals.tensor), result.numel(), indices.data<int64>(),
                elements_of(amounts)});
  totals.finish();
}

void find_bins(const Tensor& result, const Tensor& input, const Tensor& edges, bool evenly) {
  const Tensor borders = packed(edges, computed_dtype(input.dtype()));
  for_each<kFloating>(input.numel(), input,
                      FindBins{result.data<int64>(), elements_of(input), borders.data(),
                               edges.numel() - 1, evenly});
}

}  // namespace tt::cuda
