#include "kernels/cpu/fft/twiddles.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/threads.h"
#include "kernels/cpu/fft/butterflies.h"
#include "kernels/formulas/complex.h"
#include "rules/dtypes.h"

namespace tt::cpu {
namespace {

constexpr int64 kBlock = 16;

// The powers of a root of unity. Each is the product of two table entries, so the tables are much
// shorter than the order.
class Roots {
 public:
  Roots(int64 order, bool inverse)
      : shift_(std::bit_width(uint64(order)) / 2),
        fine_(int64(1) << shift_),
        coarse_((order >> shift_) + 1) {
    for (auto* table : {&fine_, &coarse_}) {
      for (std::size_t i = 0; i < table->size(); ++i)
        (*table)[i] = root_of_unity(table == &fine_ ? i : i << shift_, order, inverse);
    }
  }

  // Calls `use(first, run)` with the powers `step * k`, which must not exceed the order, a block of
  // k at a time.
  template <class T, class Use>
  void for_each_block(int64 begin, int64 end, int64 step, const Use& use) const {
    Complex<T> steps[kBlock];
    for (int64 k = 0; k < std::min(kBlock, end - begin); ++k)
      steps[k] = cast<Complex<T>>(at(step * k));
    for (; begin < end; begin += kBlock)
      use(begin, RootRun{steps, at(step * begin), std::min(kBlock, end - begin)});
  }

  Complex<double> at(int64 power) const {
    return coarse_[power >> shift_] * fine_[power & (fine_.size() - 1)];
  }

 private:
  int shift_;
  std::vector<Complex<double>> fine_, coarse_;
};

template <class Body>
void in_precision_of(const Tensor& complex, const Body& body) {
  visit<kFloating - kHalf>(rules::real_of(complex.dtype()).value(), body);
}

}  // namespace

// The angle is measured from the nearest axis, so that 1, i, -1 and -i are exact and the ends of a
// half spectrum are real.
Complex<double> root_of_unity(int64 power, int64 order, bool inverse) {
  const int64 quarters = (8 * power + order) / (2 * order);
  const double angle = math::kPi * double(4 * power - quarters * order) / double(2 * order);
  Complex<double> root{std::cos(angle), std::sin(angle)};
  for (int64 turn = 0; turn < quarters % 4; ++turn) root = {-root.imag, root.real};
  return inverse ? root : math::conj(root);
}

void fill_chirp(const Tensor& sequence, bool inverse) {
  const int64 order = 2 * sequence.numel();
  const Roots roots(order, inverse);
  in_precision_of(sequence, [&]<class T>() {
    Complex<T>* const chirp = sequence.data<Complex<T>>();
    parallel_for(sequence.numel(), grain_for(8), [&](int64 begin, int64 end) {
      int64 power = int64(__int128(begin) * begin % order);
      for (int64 k = begin; k < end; ++k) {
        chirp[k] = cast<Complex<T>>(roots.at(power));
        power += 2 * k + 1, power -= power >= order ? order : 0;
      }
    });
  });
}

void multiply(const Tensor& to, const Tensor& from, const Tensor& factors) {
  in_precision_of(to, [&]<class T>() {
    Complex<T>* const y = to.data<Complex<T>>();
    const Complex<T>*const x = from.data<Complex<T>>(), *const by = factors.data<Complex<T>>();
    const auto rotate = TT_ACTIVE(fourier_lanes)(sizeof(T) == 8).rotate;
    parallel_for(factors.numel(), grain_for(2), [&](int64 begin, int64 end) {
      rotate(y + begin, x + begin, {by + begin, {1, 0}, end - begin});
    });
  });
}

void twiddle(const Tensor& matrices, bool inverse) {
  const int64 rows = matrices.size(-2), columns = matrices.size(-1);
  const Roots roots(rows * columns, inverse);
  in_precision_of(matrices, [&]<class T>() {
    Complex<T>* const data = matrices.data<Complex<T>>();
    const auto rotate = TT_ACTIVE(fourier_lanes)(sizeof(T) == 8).rotate;
    parallel_for(matrices.numel() / columns, grain_for(4 * columns), [&](int64 begin, int64 end) {
      for (int64 row = begin; row < end; ++row) {
        Complex<T>* const sequence = data + row * columns;
        roots.for_each_block<T>(0, columns, row % rows, [&](int64 first, const RootRun& run) {
          rotate(sequence + first, sequence + first, run);
        });
      }
    });
  });
}

void convert_halves(const Tensor& to, const Tensor& from, bool inverse, double scale) {
  const bool to_spectrum = to.size(-1) > from.size(-1);
  const int64 half = std::min(to.size(-1), from.size(-1)), blocks = half / 2 / kBlock;
  const Roots roots(2 * half, inverse);
  in_precision_of(to, [&]<class T>() {
    const auto exchange_run = TT_ACTIVE(fourier_lanes)(sizeof(T) == 8).exchange_run;
    const auto exchange = [&](int64 sequence, int64 first_block, int64 end_block) {
      roots.for_each_block<T>(1 + first_block * kBlock, 1 + end_block * kBlock, 1,
                              [&](int64 first, RootRun run) {
                                if (to_spectrum) run.common = {-run.common.real, -run.common.imag};
                                exchange_run(to.data<Complex<T>>() + sequence * to.size(-1),
                                             from.data<Complex<T>>() + sequence * from.size(-1),
                                             first, half, run, to_spectrum ? scale / 2 : scale);
                              });
    };
    const int64 sequences = to.numel() / to.size(-1);
    parallel_for(sequences * blocks, grain_for(4 * kBlock), [&](int64 begin, int64 end) {
      for (int64 sequence = begin / blocks; sequence * blocks < end; ++sequence) {
        exchange(sequence, std::max(begin - sequence * blocks, int64(0)),
                 std::min(end - sequence * blocks, blocks));
      }
    });
    for (int64 sequence = 0; sequence < sequences; ++sequence) {
      exchange(sequence, blocks, blocks + 1);  // It crosses the middle, and so the other blocks.
      const Complex<T>* const x = from.data<Complex<T>>() + sequence * from.size(-1);
      Complex<T>* const y = to.data<Complex<T>>() + sequence * to.size(-1);
      const T first = x[0].real, second = to_spectrum ? x[0].imag : x[half].real;
      const T sum = (first + second) * T(scale), gap = (first - second) * T(scale);
      y[0] = {sum, to_spectrum ? 0 : gap};
      if (to_spectrum) y[half] = {gap, 0};
    }
  });
}

}  // namespace tt::cpu
