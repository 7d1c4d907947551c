#include "kernels/cpu/loss/distance.h"

#include <cstring>

#include "core/allocator.h"
#include "core/interruption.h"
#include "core/threads.h"
#include "kernels/cpu/batch_item.h"
#include "kernels/cpu/loss/distance_loops.h"
#include "kernels/cpu/working_copy.h"

namespace tt::cpu {
namespace {

constexpr DTypes kLanes = DTypes(DType::Float32) | DType::Float64;

Tensor with_contiguous_rows(const Tensor& tensor, DType dtype) {
  const Tensor converted = in_dtype(tensor, dtype);
  return converted.stride(-1) == 1 ? converted : packed(converted);
}

// Both are contiguous.
void copy_above_diagonal(const Tensor& pairs, const Tensor& square, bool into_square) {
  const int64 side = square.size(0), size = square.item_size();
  parallel_for(side, grain_for(side / 4), [&](int64 row, int64 end) {
    for (; row < end; ++row) {
      char* const listed = pairs.data() + row * (2 * side - row - 1) / 2 * size;
      char* const line = square.data() + row * side * size;
      const int64 skipped = (row + 1) * size, bytes = side * size - skipped;
      if (into_square) std::memset(line, 0, skipped);
      if (bytes == 0) continue;
      into_square ? std::memcpy(line + skipped, listed, bytes)
                  : std::memcpy(listed, line + skipped, bytes);
    }
  });
}

}  // namespace

void distances(const Tensor& result, const Tensor& x1, const Tensor& x2, double p) {
  if (result.numel() == 0 || x1.size(-1) == 0) return fill(result, 0);
  const DType dtype = computed_dtype(result.dtype());
  const WorkingResult working(result, dtype);
  const Tensor points = with_contiguous_rows(x1, dtype), others = in_dtype(x2, dtype);
  const int64 rows = x1.size(-2), columns = x2.size(-2), features = x1.size(-1);
  constexpr int64 kBand = 64;
  const int64 bands = blocks_in(rows, kBand), runs = blocks_in(columns, kPointsAtOnce);
  const int64 tasks = result.numel() / (rows * columns) * bands * runs;
  visit<kLanes>(dtype, [&]<class T>() {
    parallel_for(tasks,
                 grain_for(least(rows, kBand) * (features + 4) * (p == 1 || p == 2 ? 4 : 32)),
                 [&](int64 begin, int64 end) {
                   const Scratch<T> run(features * kPointsAtOnce);
                   __builtin_memset(run.data(), 0, features * kPointsAtOnce * sizeof(T));
                   for (int64 task = begin; task < end; ++task) {
                     const int64 item = task / (bands * runs), first = task / runs % bands * kBand;
                     const int64 column = task % runs * kPointsAtOnce,
                                 count = least(kPointsAtOnce, columns - column);
                     active_microkernels<T>().copy(
                         {run.data(), kPointsAtOnce},
                         batch_item<const T>(others, result, item).from(column, 0).transposed(),
                         features, count);
                     const Matrix<const T> from = batch_item<const T>(points, result, item);
                     for (int64 row = first; row < least(first + kBand, rows); ++row) {
                       if (features > 1024) stop_if_interrupted();
                       TT_ACTIVE(DistanceLoops<T>::measure)(
                           working.tensor.data<T>() + (item * rows + row) * columns + column,
                           &from(row, 0), run.data(), count, features, T(p));
                     }
                   }
                 });
  });
  working.finish();
}

void distances_gradient(const Tensor& result, const Tensor& grad, const Tensor& distances,
                        const Tensor& x1, const Tensor& x2, double p) {
  if (result.numel() == 0 || distances.numel() == 0) return fill(result, 0);
  const DType dtype = computed_dtype(result.dtype());
  const WorkingResult working(result, dtype);
  const Tensor points = with_contiguous_rows(x1, dtype), others = with_contiguous_rows(x2, dtype);
  const Tensor grads = in_dtype(grad, dtype), lengths = in_dtype(distances, dtype);
  const int64 rows = x1.size(-2), columns = x2.size(-2), features = x1.size(-1);
  visit<kLanes>(dtype, [&]<class T>() {
    const auto pull = [&](int64 begin, int64 end) {
      for (int64 task = begin; task < end; ++task) {
        const auto of_item = [&](const Tensor& all) {
          return batch_item<const T>(all, result, task / rows);
        };
        const int64 row = task % rows;
        TT_ACTIVE(DistanceLoops<T>::pull)(
            working.tensor.data<T>() + task * features, &of_item(points)(row, 0), of_item(others),
            columns, features, of_item(grads).from(row, 0), of_item(lengths).from(row, 0), T(p));
      }
    };
    parallel_for(result.numel() / features, grain_for(columns * features), pull);
  });
  working.finish();
}

void above_diagonal(const Tensor& result, const Tensor& square) {
  copy_above_diagonal(result, packed(square), false);
}

void placed_above_diagonal(const Tensor& result, const Tensor& pairs) {
  copy_above_diagonal(packed(pairs), result, true);
}

}  // namespace tt::cpu
