#include "kernels/cpu/reduce/scan.h"

#include "core/interruption.h"
#include "core/threads.h"
#include "kernels/cpu/reduce/fold.h"
#include "kernels/cpu/reduce/scan_loops.h"
#include "kernels/cpu/rows.h"
#include "kernels/cpu/working_copy.h"
#include "kernels/formulas/pointwise/complex_functions.h"

namespace tt::cpu {
namespace {

template <class T>
using Accumulator = std::conditional_t<is_complex<T>, Complex<double>,
                                       std::conditional_t<is_floating<T>, double, T>>;

// Each step waits for the one before, so several rows take turns.
template <int kRows, class T, class Step>
void scan_rows(T* y, const T* x, int64 length, bool reverse, const Step& step) {
  const int64 way = reverse ? -1 : 1;
  if (reverse) x += length - 1, y += length - 1;
  Accumulator<T> totals[kRows];
#pragma GCC unroll 4
  for (int row = 0; row < kRows; ++row) {
    totals[row] = cast<Accumulator<T>>(y[row * length] = x[row * length]);
  }
  for (int64 left = length - 1; left > 0; --left) {
    if (is_complex<T> && left % 65536 == 0) stop_if_interrupted();
    x += way, y += way;
#pragma GCC unroll 4
    for (int row = 0; row < kRows; ++row) {
      totals[row] = step(totals[row], cast<Accumulator<T>>(x[row * length]));
      y[row * length] = cast<T>(totals[row]);
    }
  }
}

template <DTypes kDTypes, class Step>
void scan(const Tensor& result, const Tensor& input, int64 dim, bool reverse, int64 work,
          const Step& step) {
  const DType dtype = working_dtype(input.dtype());
  const int64 length = input.size(dim);
  visit<kDTypes>(dtype, [&]<class T>() {
    constexpr int kTogether = is_floating<T> ? 3 : 1;
    const auto scan_batch = [&](const RowBatch& batch) {
      for (int64 row = 0; row < batch.count;) {
        const bool together = row + kTogether <= batch.count;
        (together ? scan_rows<kTogether, T, Step>
                  : scan_rows<1, T, Step>)(batch.rows<T>(1) + row * length,
                                           batch.rows<T>(0) + row * length, length, reverse, step);
        row += together ? kTogether : 1;
      }
    };
    for_each_batch({{input, dtype}}, {{result, dtype}}, dim, grain_for(work * length), scan_batch);
  });
}

// Scans that lie side by side in the result go in SIMD lanes, with the same order of operations.
bool try_scan_in_columns(const Tensor& result, const Tensor& input, int64 dim, bool reverse,
                         bool multiplies) {
  const DType dtype = working_dtype(input.dtype());
  const int64 length = result.size(dim), inner = result.stride(dim);
  if (result.numel() == 0 || inner < 8 || kComplex.may_be(dtype)) return false;
  const Tensor x = packed(input, dtype);
  const WorkingResult working(result, dtype);
  const int64 planes = result.numel() / (length * inner);
  const int64 wanted =
      std::max((thread_count() + planes - 1) / planes, (inner - 1) / ScanColumns::kMost + 1);
  const int64 width = ((inner - 1) / wanted / 16 + 1) * 16, strips = (inner - 1) / width + 1;
  const int64 first = reverse ? (length - 1) * inner : 0, stride = reverse ? -inner : inner;
  visit<kWorking - kComplex>(dtype, [&]<class T>() {
    parallel_for(planes * strips, grain_for(length * width), [&](int64 begin, int64 end) {
      for (int64 i = begin; i < end; ++i) {
        const int64 column = i % strips * width, at = i / strips * length * inner + first + column;
        TT_ACTIVE(scan_columns<T>)(working.tensor.data<T>() + at, x.data<T>() + at,
                                   {std::min(width, inner - column), length, stride}, multiplies);
      }
    });
  });
  working.finish();
  return true;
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
  if (try_scan_in_columns(result, input, dim, reverse, false)) return;
  scan<kWorking>(result, input, dim, reverse, 2, [](auto a, auto b) { return a + b; });
}

void running_product(const Tensor& result, const Tensor& input, int64 dim) {
  if (try_scan_in_columns(result, input, dim, false, true)) return;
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
