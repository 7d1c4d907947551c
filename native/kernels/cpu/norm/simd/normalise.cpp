#include "kernels/cpu/norm/row_loops.h"
#include "kernels/cpu/simd/fold_row.h"
#include "kernels/formulas/reduce/deviation.h"

namespace tt::cpu::TT_ISA {
namespace {

// Each step is taken for several rows in turn, so that the processor can overlap short rows.
constexpr int64 kGroup = 32;

// The first element is subtracted before averaging, so that a large offset costs no accuracy.
template <class T>
struct RowStatistics {
  [[gnu::flatten]] RowStatistics(const T* input, Rows rows, RowNormalisation<T> how) {
    const int64 length = rows.length;
    for (int64 row = 0; row < rows.count; ++row) {
      const T *x = input + row * length, first = x[0];
      const auto distance = [=](auto at) { return at(x) - first; };
      means[row] = how.centered ? first + row_sum<T>(length, distance) / length : 0;
    }
    for (int64 row = 0; row < rows.count; ++row) {
      const T *x = input + row * length, mean = means[row];
      scales[row] = row_sum<T>(length, [=](auto at) { return (at(x) - mean) * (at(x) - mean); });
    }
    for (int64 row = 0; row < rows.count; ++row) {
      squares[row] = scales[row] / length + how.eps;
      scales[row] = 1 / math::sqrt(squares[row]);
      out_of_range |=
          !math::isfinite(squares[row]) | (squares[row] < math::least_exact_square<T>());
    }
  }

  // What to multiply a row by to bring its squares into range. The elements around a large mean
  // are either equal or far apart, so they need no help.
  T rescaling(int64 row) const {
    if (!math::isfinite(squares[row])) return 1 / math::rescaling<T>();
    const bool tiny = squares[row] < math::least_exact_square<T>() && math::abs(means[row]) < 1;
    return tiny ? math::rescaling<T>() : 1;
  }

  auto normalised(const T* x, int64 row) const {
    return [x, mean = means[row], scale = scales[row]](auto at) { return (at(x) - mean) * scale; };
  }

  T means[kGroup], squares[kGroup], scales[kGroup];
  int out_of_range = 0;
};

// Calls `body(offset, statistics, factor)` for each row, having put `factor` times the row in
// `result`. Normalising gives the same for such a multiple, if `eps` follows.
template <class T, class Body>
[[gnu::noinline, gnu::cold]] void for_each_rescaled_row(T* result, const T* input, Rows rows,
                                                        RowNormalisation<T> how,
                                                        const RowStatistics<T>& statistics,
                                                        const Body& body) {
  for (int64 row = 0, at = 0; row < rows.count; ++row, at += rows.length) {
    const T factor = statistics.rescaling(row);
    for (int64 i = at; i < at + rows.length; ++i) result[i] = input[i] * factor;
    const RowNormalisation<T> scaled{how.weight, how.eps * factor * factor, how.centered};
    body(at, RowStatistics<T>(result + at, {1, rows.length}, scaled), factor);
  }
}

template <class T>
[[gnu::flatten]] void normalise_group(T* y, const T* x, Rows rows, RowNormalisation<T> how,
                                      const T* bias, const RowStatistics<T>& statistics) {
  const T* weight = how.weight;
  for (int64 row = 0; row < rows.count; ++row, x += rows.length, y += rows.length) {
    for_each_vector<T>(rows.length, [=, normal = statistics.normalised(x, row)](auto at) {
      auto value = normal(at);
      if (weight) value *= at(weight);
      if (bias) value += at(bias);
      at.store(y, value);
    });
  }
}

template <class T>
[[gnu::flatten]] void differentiate_group(T* result, T* sums, const T* grad, const T* input,
                                          Rows rows, RowNormalisation<T> how,
                                          const RowStatistics<T>& statistics) {
  const int64 length = rows.length;
  const auto weighted_row = [=, weight = how.weight](int64 row) {
    return
        [g = grad + row * length, weight](auto at) { return weight ? at(g) * at(weight) : at(g); };
  };
  T levels[kGroup], slopes[kGroup];
  for (int64 row = 0; row < rows.count; ++row) {
    const auto normal = statistics.normalised(input + row * length, row);
    const auto weighted = weighted_row(row);
    levels[row] = how.centered ? row_sum<T>(length, weighted) / length : 0;
    slopes[row] = row_sum<T>(length, [=](auto at) { return weighted(at) * normal(at); }) / length;
  }
  T* bias_sums = sums + length;
  for (int64 row = 0; row < rows.count; ++row, result += length) {
    const auto normal = statistics.normalised(input + row * length, row);
    const auto weighted = weighted_row(row);
    const T *g = grad + row * length, level = levels[row], slope = slopes[row];
    const T scale = statistics.scales[row];
    for_each_vector<T>(length, [=](auto at) {
      const auto value = normal(at), incoming = at(g);
      at.store(result, (weighted(at) - level - value * slope) * scale);
      at.store(sums, at(sums) + incoming * value);
      at.store(bias_sums, at(bias_sums) + incoming);
    });
  }
}

}  // namespace

template <class T>
void NormaliseLoops<T>::rows(T* result, const T* input, Rows rows, RowNormalisation<T> how,
                             const T* bias) {
  for (int64 row = 0; row < rows.count; row += kGroup) {
    const int64 at = row * rows.length;
    const Rows group{math::at_most(rows.count - row, kGroup), rows.length};
    const RowStatistics<T> statistics(input + at, group, how);
    T* const y = result + at;
    if (!statistics.out_of_range) {
      normalise_group(y, input + at, group, how, bias, statistics);
      continue;
    }
    for_each_rescaled_row(y, input + at, group, how, statistics,
                          [&](int64 i, const RowStatistics<T>& own, T) {
                            normalise_group(y + i, y + i, {1, rows.length}, how, bias, own);
                          });
  }
}

template <class T>
void NormaliseLoops<T>::rows_backward(T* result, T* sums, const T* grad, const T* input, Rows rows,
                                      RowNormalisation<T> how) {
  for (int64 row = 0; row < rows.count; row += kGroup) {
    const int64 at = row * rows.length;
    const Rows group{math::at_most(rows.count - row, kGroup), rows.length};
    const RowStatistics<T> statistics(input + at, group, how);
    T* const y = result + at;
    if (!statistics.out_of_range) {
      differentiate_group(y, sums, grad + at, input + at, group, how, statistics);
      continue;
    }
    for_each_rescaled_row(
        y, input + at, group, how, statistics, [&](int64 i, const RowStatistics<T>& own, T factor) {
          differentiate_group(y + i, sums, grad + at + i, y + i, {1, rows.length}, how, own);
          for (int64 k = i; k < i + rows.length; ++k) y[k] *= factor;
        });
  }
}

template <class T>
[[gnu::flatten]] void NormaliseLoops<T>::row_sums(T* weighted, T* plain, const T* grad,
                                                  const T* input, Rows rows, const T* means,
                                                  const T* scales) {
  for (int64 row = 0; row < rows.count; ++row, grad += rows.length, input += rows.length) {
    // The difference of two halves cannot overflow.
    const T half_mean = means[row] / 2, scale = scales[row];
    weighted[row] = 2 * row_sum<T>(rows.length, [=](auto at) {
                      return (at(input) * T(0.5) - half_mean) * scale * at(grad);
                    });
    plain[row] = row_sum<T>(rows.length, [=](auto at) { return at(grad); });
  }
}

template struct NormaliseLoops<float>;
template struct NormaliseLoops<double>;

}  // namespace tt::cpu::TT_ISA
