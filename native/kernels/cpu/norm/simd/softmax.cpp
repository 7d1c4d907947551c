#include "kernels/cpu/norm/row_loops.h"
#include "kernels/cpu/simd/fold_row.h"
#include "kernels/cpu/simd/loop.h"
#include "kernels/formulas/pointwise/logarithm.h"

namespace tt::cpu::TT_ISA {
namespace {

constexpr int64 kGroup = 64;  // rows whose logarithms are taken together
// Below this length exponentials are taken across rows, so that few are left over for scalar code.
constexpr int64 kShortRow = 256;

template <class T>
[[gnu::noinline]] void shifted_exp(T* result, const T* x, int64 count, T shift) {
  TT_INDEPENDENT
  for (int64 i = 0; i < count; ++i) result[i] = math::exp(x[i] - shift);
}

template <class T>
TT_INLINE T sum_of(const T* x, int64 length) {
  return row_sum<T>(length, [=](auto at) { return at(x); });
}

template <class T>
void softmax_group(T* result, const T* input, Rows rows, bool log, const T* scales) {
  const int64 length = rows.length;
  T largest[kGroup], factor[kGroup];
  for (int64 row = 0; row < rows.count; ++row) {
    const T* x = input + row * length;
    T* y = result + row * length;
    const T shift = largest[row] = row_maximum(x, length);
    if (length < kShortRow) {
      for_each_vector<T>(length, [=](auto at) { at.store(y, at(x) - shift); });
    } else {
      shifted_exp(y, x, length, shift);
    }
  }
  if (length < kShortRow) shifted_exp(result, result, rows.count * length, T(0));
  for (int64 row = 0; row < rows.count; ++row) factor[row] = sum_of(result + row * length, length);
  if (log) {
    for (int64 row = 0; row < rows.count; ++row) factor[row] = math::log(factor[row]);
  }
  for (int64 row = 0; row < rows.count; ++row) {
    const T* x = input + row * length;
    T* y = result + row * length;
    if (log) {
      const T shift = largest[row], log_total = factor[row];
      for_each_vector<T>(length, [=](auto at) { at.store(y, at(x) - shift - log_total); });
    } else {
      const T scale = (scales ? scales[row] : T(1)) / factor[row];
      for_each_vector<T>(length, [=](auto at) { at.store(y, at(y) * scale); });
    }
  }
}

// Calls `body(element, column)` for each element, row by row.
template <class Body>
TT_INLINE void sweep(Columns columns, const Body& body) {
  for (int64 row = 0; row < columns.length; ++row) {
    TT_INDEPENDENT
    for (int64 column = 0; column < columns.count; ++column) {
      body(row * columns.stride + column, column);
    }
  }
}

}  // namespace

template <class T>
void SoftmaxLoops<T>::rows(T* result, const T* input, Rows rows, bool log, const T* scales) {
  for (int64 row = 0; row < rows.count; row += kGroup) {
    const Rows group{math::at_most(rows.count - row, kGroup), rows.length};
    softmax_group(result + row * rows.length, input + row * rows.length, group, log,
                  scales ? scales + row : nullptr);
  }
}

template <class T>
void SoftmaxLoops<T>::columns(T* y, const T* x, Columns columns, bool log) {
  T largest[Columns::kMost], factor[Columns::kMost];
  double total[Columns::kMost];
  for (int64 c = 0; c < columns.count; ++c) largest[c] = x[c], total[c] = 0;
  sweep(columns, [&](int64 i, int64 c) { largest[c] = math::at_least(largest[c], x[i]); });
  for (int64 row = 0; row < columns.length; ++row) {
    const T* from = x + row * columns.stride;
    // The logarithm needs only the sum of the exponentials, so `factor` serves as scratch.
    T* to = log ? factor : y + row * columns.stride;
    for_each_vector<T>(columns.count,
                       [=, &largest](auto at) { at.store(to, at(from) - at(largest)); });
    shifted_exp(to, to, columns.count, T(0));
    for (int64 c = 0; c < columns.count; ++c) total[c] += to[c];
  }
  if (log) {
    for (int64 c = 0; c < columns.count; ++c) factor[c] = math::log(T(total[c]));
    sweep(columns, [&](int64 i, int64 c) { y[i] = x[i] - largest[c] - factor[c]; });
  } else {
    for (int64 c = 0; c < columns.count; ++c) factor[c] = 1 / T(total[c]);
    sweep(columns, [&](int64 i, int64 c) { y[i] *= factor[c]; });
  }
}

template <class T>
void SoftmaxLoops<T>::rows_backward(T* result, const T* grad, const T* output, Rows rows,
                                    bool log) {
  const int64 length = rows.length;
  if (log) shifted_exp(result, output, rows.count * length, T(0));
  for (int64 row = 0; row < rows.count; ++row) {
    const T *g = grad + row * length, *y = output + row * length;
    T* to = result + row * length;
    if (log) {
      const T total = sum_of(g, length);
      for_each_vector<T>(length, [=](auto at) { at.store(to, at(g) - at(to) * total); });
    } else {
      const T total = row_sum<T>(length, [=](auto at) { return at(g) * at(y); });
      for_each_vector<T>(length, [=](auto at) { at.store(to, (at(g) - total) * at(y)); });
    }
  }
}

template <class T>
void SoftmaxLoops<T>::columns_backward(T* result, const T* g, const T* y, Columns columns,
                                       bool log) {
  double total[Columns::kMost];
  for (int64 c = 0; c < columns.count; ++c) total[c] = 0;
  if (log) {
    for (int64 i = 0; i < columns.length * columns.stride; i += columns.stride) {
      shifted_exp(result + i, y + i, columns.count, T(0));
    }
    sweep(columns, [&](int64 i, int64 c) { total[c] += g[i]; });
    sweep(columns, [&](int64 i, int64 c) { result[i] = g[i] - result[i] * T(total[c]); });
  } else {
    sweep(columns, [&](int64 i, int64 c) { total[c] += g[i] * y[i]; });
    sweep(columns, [&](int64 i, int64 c) { result[i] = (g[i] - T(total[c])) * y[i]; });
  }
}

template struct SoftmaxLoops<float>;
template struct SoftmaxLoops<double>;

}  // namespace tt::cpu::TT_ISA
