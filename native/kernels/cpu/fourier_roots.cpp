#include "kernels/cpu/fourier_roots.h"

#include <algorithm>
#include <cmath>

#include "core/threads.h"
#include "kernels/formulas/complex.h"
#include "rules/dtypes.h"

namespace tt::cpu {
namespace {

constexpr int64 kBlock = 32;

// Each power is the product of two from tables that are short beside the order.
class Roots {
 public:
  Roots(int64 order, bool inverse)
      : fine_(int64(std::sqrt(double(order)))), coarse_(order / fine_.size() + 1) {
    const double turn = (inverse ? 2 : -2) * math::kPi / double(order);
    for (auto* table : {&fine_, &coarse_}) {
      for (std::size_t i = 0; i < table->size(); ++i) {
        const double angle = turn * double(table == &fine_ ? i : i * fine_.size());
        (*table)[i] = {std::cos(angle), std::sin(angle)};
      }
    }
  }

  // Calls `use(k, root)` with the powers `step * k`, which must not exceed the order.
  template <class T, class Use>
  void for_each(int64 begin, int64 end, int64 step, const Use& use) const {
    Complex<T> steps[kBlock];
    for (int64 k = 0; k < std::min(kBlock, end - begin); ++k)
      steps[k] = cast<Complex<T>>(at(step * k));
    for (; begin < end; begin += kBlock) {
      const Complex<T> start = cast<Complex<T>>(at(step * begin));
      for (int64 k = 0; k < std::min(kBlock, end - begin); ++k) use(begin + k, start * steps[k]);
    }
  }

 private:
  Complex<double> at(int64 power) const {
    return coarse_[power / fine_.size()] * fine_[power % fine_.size()];
  }

  std::vector<Complex<double>> fine_, coarse_;
};

template <class Body>
void in_precision_of(const Tensor& complex, const Body& body) {
  visit<kFloating - kHalf>(rules::real_of(complex.dtype()).value(), body);
}

}  // namespace

void twiddle(const Tensor& matrices, bool inverse) {
  const int64 rows = matrices.size(-2), columns = matrices.size(-1);
  const Roots roots(rows * columns, inverse);
  in_precision_of(matrices, [&]<class T>() {
    Complex<T>* const data = matrices.data<Complex<T>>();
    parallel_for(matrices.numel() / columns, grain_for(4 * columns), [&](int64 begin, int64 end) {
      for (int64 row = begin; row < end; ++row) {
        Complex<T>* const line = data + row * columns;
        roots.for_each<T>(0, columns, row % rows,
                          [&](int64 k, Complex<T> root) { line[k] = line[k] * root; });
      }
    });
  });
}

void convert_halves(const Tensor& to, const Tensor& from, bool inverse, double scale) {
  const bool to_spectrum = to.size(-1) > from.size(-1);
  const int64 half = std::min(to.size(-1), from.size(-1));
  const Roots roots(2 * half, inverse);
  in_precision_of(to, [&]<class T>() {
    const T factor = T(to_spectrum ? scale / 2 : scale), turning = to_spectrum ? -factor : factor;
    for (int64 line = 0; line < to.numel() / to.size(-1); ++line) {
      const Complex<T>* const x = from.data<Complex<T>>() + line * from.size(-1);
      Complex<T>* const y = to.data<Complex<T>>() + line * to.size(-1);
      const T first = x[0].real, second = to_spectrum ? x[0].imag : x[half].real;
      const T sum = (first + second) * T(scale), gap = (first - second) * T(scale);
      y[0] = {sum, to_spectrum ? 0 : gap};
      if (to_spectrum) y[half] = {gap, 0};
      // Ranges of whole blocks, so that the rounding does not depend on how they fall.
      parallel_for(half / 2, 128 * kBlock, [&](int64 begin, int64 end) {
        roots.for_each<T>(begin + 1, end + 1, 1, [&](int64 k, Complex<T> root) {
          const Complex<T> mirror = math::conj(x[half - k]), even = x[k] + mirror,
                           odd = (x[k] - mirror) * root;
          y[half - k] = {even.real * factor + odd.imag * turning,
                         odd.real * turning - even.imag * factor};
          y[k] = {even.real * factor - odd.imag * turning, even.imag * factor + odd.real * turning};
        });
      });
    }
  });
}

}  // namespace tt::cpu
