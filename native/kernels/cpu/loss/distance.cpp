#include "kernels/cpu/loss/distance.h"

#include <cmath>

#include "core/allocator.h"
#include "core/interruption.h"
#include "core/threads.h"
#include "kernels/cpu/batch_item.h"
#include "kernels/cpu/working_copy.h"
#include "kernels/formulas/reduce/deviation.h"

namespace tt::cpu {
namespace {

constexpr DTypes kLanes = DTypes(DType::Float32) | DType::Float64;
// Loops of this fixed length become vector code.
constexpr int kRun = 16;

enum class Metric { Count, Sum, Euclidean, Largest, General };

template <class Body>
void with_norm(double p, const Body& body) {
  if (p == 0) return body.template operator()<Metric::Count>();
  if (p == 1) return body.template operator()<Metric::Sum>();
  if (p == 2) return body.template operator()<Metric::Euclidean>();
  if (std::isinf(p)) return body.template operator()<Metric::Largest>();
  body.template operator()<Metric::General>();
}

template <Metric kNorm, class T>
TT_INLINE T including(T total, T gap, T p) {
  if constexpr (kNorm == Metric::Count) return total + (math::isnan(gap) ? gap : T(gap != 0));
  if constexpr (kNorm == Metric::Sum) return total + math::abs(gap);
  if constexpr (kNorm == Metric::Euclidean) return total + gap * gap;
  if constexpr (kNorm == Metric::Largest) return math::maximum(total, math::abs(gap));
  return total + std::pow(math::abs(gap), p);
}

// The derivative of the distance by one of its gaps.
template <Metric kNorm, class T>
TT_INLINE T slope(T gap, T distance, T p) {
  if constexpr (kNorm == Metric::Count) return 0;
  if constexpr (kNorm == Metric::Sum) return math::sign(gap);
  if constexpr (kNorm == Metric::Euclidean) return gap * (1 / distance);
  if constexpr (kNorm == Metric::Largest) return math::abs(gap) == distance ? math::sign(gap) : 0;
  return gap == 0 ? 0 : math::sign(gap) * std::pow(math::abs(gap) / distance, p - 1);
}

// For a sum of powers that is out of range: each gap is first divided by the largest.
template <class T>
[[gnu::noinline]] T rescaled_distance(const T* point, const T* other, int64 features, T p) {
  const auto gap = [&](int64 k) { return math::abs(point[k] - other[k * kRun]); };
  T largest = 0;
  for (int64 k = 0; k < features; ++k) largest = math::maximum(largest, gap(k));
  if (largest == 0 || !math::isfinite(largest)) return largest;
  double total = 0;
  for (int64 k = 0; k < features; ++k) total += std::pow(double(gap(k)) / largest, double(p));
  return T(largest * std::pow(total, 1 / double(p)));
}

// From one point to `count` others, whose coordinates lie in rows of kRun.
template <Metric kNorm, class T>
void measure(T* result, const T* point, const T* others, int64 count, int64 features, T p) {
  T totals[kRun] = {};
  for (int64 k = 0; k < features; ++k) {
    for (int j = 0; j < (kNorm == Metric::General ? count : kRun); ++j) {
      totals[j] = including<kNorm>(totals[j], point[k] - others[k * kRun + j], p);
    }
  }
  for (int64 j = 0; j < count; ++j) {
    result[j] = kNorm == Metric::Euclidean ? std::sqrt(totals[j])
                : kNorm == Metric::General ? std::pow(totals[j], 1 / p)
                                           : totals[j];
    if constexpr (kNorm == Metric::Euclidean || kNorm == Metric::General) {
      if (math::isinf(totals[j]) || totals[j] < features * math::least_exact_square<T>()) {
        result[j] = rescaled_distance(point, others + j, features, p);
      }
    }
  }
}

template <Metric kNorm, class T>
void pull(T* __restrict sums, const T* point, const T* other, int64 features, T grad, T distance,
          T p) {
  int64 k = 0;
  for (; k + kRun <= features; k += kRun) {
    for (int j = 0; j < kRun; ++j)
      sums[k + j] += grad * slope<kNorm>(point[k + j] - other[k + j], distance, p);
  }
  for (; k < features; ++k) sums[k] += grad * slope<kNorm>(point[k] - other[k], distance, p);
}

Tensor with_contiguous_rows(const Tensor& tensor, DType dtype) {
  const Tensor converted = in_dtype(tensor, dtype);
  return converted.stride(-1) == 1 ? converted : packed(converted);
}

}  // namespace

void distances(const Tensor& result, const Tensor& x1, const Tensor& x2, double p) {
  if (result.numel() == 0 || x1.size(-1) == 0) return fill(result, 0);
  const DType dtype = computed_dtype(result.dtype());
  const WorkingResult working(result, dtype);
  const Tensor points = with_contiguous_rows(x1, dtype), others = in_dtype(x2, dtype);
  const int64 rows = x1.size(-2), columns = x2.size(-2), features = x1.size(-1);
  constexpr int64 kBand = 64;
  const int64 bands = blocks_in(rows, kBand), runs = blocks_in(columns, kRun);
  const int64 tasks = result.numel() / (rows * columns) * bands * runs;
  visit<kLanes>(dtype, [&]<class T>() {
    with_norm(p, [&]<Metric kNorm>() {
      parallel_for(
          tasks, grain_for(least(rows, kBand) * features * 4), [&](int64 begin, int64 end) {
            const Scratch<T> run(features * kRun);
            __builtin_memset(run.data(), 0, features * kRun * sizeof(T));
            for (int64 task = begin; task < end; ++task) {
              const int64 item = task / (bands * runs), first = task / runs % bands * kBand;
              const int64 column = task % runs * kRun, count = least(kRun, columns - column);
              active_microkernels<T>().copy(
                  {run.data(), kRun},
                  batch_item<const T>(others, result, item).from(column, 0).transposed(), features,
                  count);
              const Matrix<const T> from = batch_item<const T>(points, result, item);
              for (int64 row = first; row < least(first + kBand, rows); ++row) {
                if (features > 1024) stop_if_interrupted();
                measure<kNorm>(working.tensor.data<T>() + (item * rows + row) * columns + column,
                               &from(row, 0), run.data(), count, features, T(p));
              }
            }
          });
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
  fill(working.tensor, 0);
  visit<kLanes>(dtype, [&]<class T>() {
    with_norm(p, [&]<Metric kNorm>() {
      parallel_for(result.numel() / features, grain_for(columns * features),
                   [&](int64 begin, int64 end) {
                     for (int64 task = begin; task < end; ++task) {
                       const int64 item = task / rows, row = task % rows;
                       const T* point = &batch_item<const T>(points, result, item)(row, 0);
                       const Matrix<const T> to = batch_item<const T>(others, result, item),
                                             weights = batch_item<const T>(grads, result, item),
                                             apart = batch_item<const T>(lengths, result, item);
                       for (int64 j = 0; j < columns; ++j) {
                         if (apart(row, j) == 0) continue;
                         pull<kNorm>(working.tensor.data<T>() + task * features, point, &to(j, 0),
                                     features, weights(row, j), apart(row, j), T(p));
                       }
                     }
                   });
    });
  });
  working.finish();
}

}  // namespace tt::cpu
