#include "kernels/cpu/reduce/scan.h"

#include "core/interruption.h"
#include "core/threads.h"
#include "kernels/cpu/reduce/fold.h"
#include "kernels/cpu/rows.h"
#include "kernels/formulas/pointwise/complex_functions.h"

namespace tt::cpu {
namespace {

template <class T>
using Accumulator = std::conditional_t<is_complex<T>, Complex<double>,
                                       std::conditional_t<is_floating<T>, double, T>>;

template <DTypes kDTypes, class Step>
void scan(const Tensor& result, const Tensor& input, int64 dim, bool reverse, int64 work,
          const Step& step) {
  const DType dtype = working_dtype(input.dtype());
  const int64 length = input.size(dim), first = reverse ? length - 1 : 0, way = reverse ? -1 : 1;
  visit<kDTypes>(dtype, [&]<class T>() {
    for_each_batch({{input, dtype}}, {{result, dtype}}, dim, grain_for(work * length),
                   [&](const RowBatch& batch) {
                     for (int64 row = 0; row < batch.count; ++row) {
                       const T* x = batch.rows<T>(0) + row * length + first;
                       T* y = batch.rows<T>(1) + row * length + first;
                       auto total = cast<Accumulator<T>>(*y = *x);
                       for (int64 left = length - 1; left > 0; --left) {
                         if (is_complex<T> && left % 65536 == 0) stop_if_interrupted();
                         x += way, y += way;
                         total = step(total, cast<Accumulator<T>>(*x));
                         *y = cast<T>(total);
                       }
                     }
                   });
  });
}

// The running state is the largest element so far, and the sum of exp(x - largest) over the others.
// So no step has to wait for the logarithm of the one before.
template <class T>
void log_sum_exp_row(T* y, const T* x, int64 length) {
  double largest = y[0] = x[0], others = 0;
  for (int64 i = 1; i < length; ++i) {
    if (i % 65536 == 0) stop_if_interrupted();
    const double ratio = x[i] == largest ? 1 : __builtin_exp(-math::abs(x[i] - largest));
    others = x[i] > largest ? (others + 1) * ratio : others + ratio;
    largest = math::at_least<double>(largest, x[i]);
    y[i] = T(largest + __builtin_log1p(others));
  }
}

template <bool kLargest, class T>
void extreme_positions_row(int64* positions, const T* x, int64 length) {
  for (int64 i = 0; i < length;) {
    const int64 position = i;
    const T best = x[position];
    const auto loses = [=](T other) { return kLargest ? other < best : other > best; };
    do {
      positions[i++] = position;
    } while (i < length && (loses(x[i]) || (best != best && x[i] == x[i])));
  }
}

}  // namespace

void running_sum(const Tensor& result, const Tensor& input, int64 dim, bool reverse) {
  scan<kWorking>(result, input, dim, reverse, 2, [](auto a, auto b) { return a + b; });
}

void running_product(const Tensor& result, const Tensor& input, int64 dim) {
  scan<kWorking>(result, input, dim, false, 2, [](auto a, auto b) { return a * b; });
}

void running_log_sum_exp(const Tensor& result, const Tensor& input, int64 dim) {
  if (kComplex.may_be(input.dtype())) {
    return scan<kComplex>(result, input, dim, false, 100,
                          [](auto a, auto b) { return math::logaddexp(a, b); });
  }
  const DType dtype = computed_dtype(input.dtype());
  const int64 length = input.size(dim);
  visit<kFloating - kHalf>(dtype, [&]<class T>() {
    for_each_batch({{input, dtype}}, {{result, dtype}}, dim, grain_for(40 * length),
                   [&](const RowBatch& batch) {
                     for (int64 row = 0; row < batch.count; ++row) {
                       log_sum_exp_row(batch.rows<T>(1) + row * length,
                                       batch.rows<T>(0) + row * length, length);
                     }
                   });
  });
}

void running_extreme_position(const Tensor& result, const Tensor& input, int64 dim, bool largest) {
  const DType dtype = working_dtype(input.dtype());
  const int64 length = input.size(dim);
  visit<kWorking - kComplex>(dtype, [&]<class T>() {
    const auto scan_row =
        largest ? extreme_positions_row<true, T> : extreme_positions_row<false, T>;
    const auto scan_batch = [&](const RowBatch& batch) {
      for (int64 at = 0; at < batch.count * length; at += length) {
        scan_row(batch.rows<int64>(1) + at, batch.rows<T>(0) + at, length);
      }
    };
    for_each_batch({{input, dtype}}, {{result, DType::Int64}}, dim, grain_for(length), scan_batch);
  });
}

void recurrence(const Tensor& result, const Tensor& terms, const Tensor& factors, int64 dim,
                bool reverse) {
  const DType dtype = computed_dtype(terms.dtype());
  const int64 length = terms.size(dim), way = reverse ? -1 : 1;
  visit<kInexact - kHalf>(dtype, [&]<class T>() {
    using Wide = Accumulator<T>;
    for_each_batch({{terms, dtype}, {factors, dtype}}, {{result, dtype}}, dim,
                   grain_for(4 * length), [&](const RowBatch& batch) {
                     const T *term = batch.rows<T>(0), *factor = batch.rows<T>(1) + reverse;
                     T* y = batch.rows<T>(2);
                     for (int64 row = 0; row < batch.count; ++row) {
                       int64 i = row * length + (reverse ? length - 1 : 0);
                       Wide total = cast<Wide>(y[i] = term[i]);
                       for (int64 left = length - 1; left > 0; --left) {
                         i += way;
                         total = cast<Wide>(term[i]) + cast<Wide>(factor[i]) * total;
                         y[i] = cast<T>(total);
                       }
                     }
                   });
  });
}

}  // namespace tt::cpu
