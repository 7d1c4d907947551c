#include "kernels/cpu/isa/fold_row.h"
#include "kernels/cpu/row_loops.h"
#include "kernels/formulas/basic.h"

namespace tt::cpu::TT_ISA {
namespace {

// Each step is taken for several rows in turn, so that the processor can overlap short rows.
constexpr int64 kGroup = 32;

// The mean is taken of distances from the first element, so that a large offset costs no accuracy.
template <class T>
struct Statistics {
  Statistics(const T* input, Rows rows, RowNormalisation<T> how) {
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
      scales[row] = 1 / math::sqrt(scales[row] / length + how.eps);
    }
  }

  auto normalised(const T* x, int64 row) const {
    return [x, mean = means[row], scale = scales[row]](auto at) { return (at(x) - mean) * scale; };
  }

  T means[kGroup], scales[kGroup];
};

template <class T>
[[gnu::flatten]] void normalise_group(T* y, const T* x, Rows rows, RowNormalisation<T> how,
                                      const T* bias) {
  const Statistics<T> statistics(x, rows, how);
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
                                          Rows rows, RowNormalisation<T> how) {
  const Statistics<T> statistics(input, rows, how);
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
    normalise_group(result + at, input + at, {math::at_most(rows.count - row, kGroup), rows.length},
                    how, bias);
  }
}

template <class T>
void NormaliseLoops<T>::rows_backward(T* result, T* sums, const T* grad, const T* input, Rows rows,
                                      RowNormalisation<T> how) {
  for (int64 row = 0; row < rows.count; row += kGroup) {
    const int64 at = row * rows.length;
    differentiate_group(result + at, sums, grad + at, input + at,
                        {math::at_most(rows.count - row, kGroup), rows.length}, how);
  }
}

template struct NormaliseLoops<float>;
template struct NormaliseLoops<double>;

}  // namespace tt::cpu::TT_ISA
