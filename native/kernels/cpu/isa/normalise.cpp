#include "kernels/cpu/isa/fold_row.h"
#include "kernels/cpu/row_loops.h"
#include "kernels/formulas/basic.h"

namespace tt::cpu::TT_ISA {
namespace {

template <class T>
struct Statistics {
  T mean, inverse_deviation;
};

// The mean is taken of distances from the first element, so that a large offset costs no accuracy.
template <class T>
Statistics<T> statistics_of(const T* x, int64 length, RowNormalisation<T> how) {
  T mean = 0;
  if (how.centered) {
    const T first = x[0];
    mean = first + row_sum<T>(length, [=](auto at) { return at(x) - first; }) / length;
  }
  const T squares = row_sum<T>(length, [=](auto at) { return (at(x) - mean) * (at(x) - mean); });
  return {mean, 1 / math::sqrt(squares / length + how.eps)};
}

}  // namespace

template <class T>
[[gnu::flatten]] void NormaliseLoops<T>::rows(T* y, const T* x, Rows rows, RowNormalisation<T> how,
                                              const T* bias) {
  const int64 length = rows.length;
  const T* weight = how.weight;
  for (int64 row = 0; row < rows.count; ++row, x += length, y += length) {
    const Statistics<T> of_row = statistics_of(x, length, how);
    for_each_vector<T>(length, [=](auto at) {
      auto value = (at(x) - of_row.mean) * of_row.inverse_deviation;
      if (weight) value *= at(weight);
      if (bias) value += at(bias);
      at.store(y, value);
    });
  }
}

template <class T>
[[gnu::flatten]] void NormaliseLoops<T>::rows_backward(T* result, T* sums, const T* g, const T* x,
                                                       Rows rows, RowNormalisation<T> how) {
  const int64 length = rows.length;
  const T* weight = how.weight;
  T* bias_sums = sums + length;
  for (int64 row = 0; row < rows.count; ++row, x += length, g += length, result += length) {
    const Statistics<T> of_row = statistics_of(x, length, how);
    const auto normal = [=](auto at) { return (at(x) - of_row.mean) * of_row.inverse_deviation; };
    const auto weighted = [=](auto at) { return weight ? at(g) * at(weight) : at(g); };
    const T level = how.centered ? row_sum<T>(length, weighted) / length : 0;
    const T slope = row_sum<T>(length, [=](auto at) { return weighted(at) * normal(at); }) / length;
    for_each_vector<T>(length, [=](auto at) {
      const auto value = normal(at), grad = at(g);
      at.store(result, (weighted(at) - level - value * slope) * of_row.inverse_deviation);
      at.store(sums, at(sums) + grad * value);
      at.store(bias_sums, at(bias_sums) + grad);
    });
  }
}

template struct NormaliseLoops<float>;
template struct NormaliseLoops<double>;

}  // namespace tt::cpu::TT_ISA
