#include "kernels/cpu/fft/four_step.h"

#include <algorithm>
#include <bit>

#include "core/threads.h"
#include "kernels/cpu/copy.h"
#include "kernels/cpu/fft/twiddles.h"
#include "kernels/formulas/complex.h"
#include "rules/dtypes.h"

namespace tt::cpu {
namespace {

constexpr int64 kLong = 1 << 10, kLeastFactor = 16;

// The largest factor of `n` up to its square root, or zero if that is too small for the four-step
// split.
int64 folding_factor(int64 n) {
  for (int64 factor = int64(std::sqrt(double(n))); factor >= kLeastFactor; --factor) {
    if (n % factor == 0) return factor;
  }
  return 0;
}

// Cooley and Tukey's split of the last dim into transforms of `columns` points and then of the
// rest.
void transform_folded(const Tensor& to, const Tensor& from, bool inverse, FourierDivisor divisor) {
  const int64 columns = folding_factor(from.size(-1)), rows = from.size(-1) / columns;
  Ints sizes = from.sizes(), strides = from.strides();
  sizes.back() = rows;
  sizes.push_back(columns);
  strides.push_back(rows * from.stride(-1));
  const Tensor matrices = to.restrided(sizes, contiguous_strides(shape_of(sizes)));
  run_pass(matrices, from.restrided(sizes, strides),
           {Transform::Complex, from.rank(), columns, inverse, divisor});
  twiddle(matrices, inverse);
  run_pass(matrices, matrices, {Transform::Complex, from.rank() - 1, rows, inverse, divisor});
}

// A flat view of `count` elements of a contiguous tensor.
Tensor stretch(const Tensor& tensor, int64 first, int64 count) {
  return tensor.restrided({count}, {1}, first);
}

// Rounds up to 8 to 16 times a power of two, which is a length that transforms quickly.
int64 rounded_up(int64 length) {
  const int64 unit = std::bit_floor(uint64(length)) / 8;
  return (length + unit - 1) / unit * unit;
}

// Bluestein's algorithm: the signal times a chirp is convolved with the chirp's conjugate, at a
// padded length that the four-step split can handle.
void transform_by_convolution(const Tensor& to, const Tensor& from, const FourierPass& pass) {
  const int64 length = pass.length, padded = rounded_up(2 * length - 1);
  const auto sequence_of = [&](int64 count) {
    return Tensor::empty(shape_of(Ints{count}), to.dtype(), Device::Cpu);
  };
  const Tensor chirp = sequence_of(length), signal = sequence_of(padded),
               spectrum = sequence_of(padded), filter = sequence_of(padded);
  fill_chirp(chirp, pass.inverse);
  visit<kComplex>(to.dtype(), [&]<class T>() {
    T* const wrapped = signal.data<T>();
    const T* const roots = chirp.data<T>();
    const auto scale = decltype(roots->real)(pass.scale());
    parallel_for(padded, grain_for(2), [&](int64 begin, int64 end) {
      for (int64 k = begin; k < end; ++k) {
        const int64 distance = std::min(k, padded - k);
        wrapped[k] = distance < length
                         ? T{roots[distance].real * scale, -roots[distance].imag * scale}
                         : T{};
      }
    });
  });
  transform_folded(filter, signal, false, FourierDivisor::Count);
  copy(to, from);
  for (int64 first = 0; first < to.numel(); first += length) {
    const Tensor sequence = stretch(to, first, length);
    multiply(signal, sequence, chirp);
    fill(stretch(signal, length, padded - length), 0);
    transform_folded(spectrum, signal, false, FourierDivisor::One);
    multiply(spectrum, spectrum, filter);
    transform_folded(signal, spectrum, true, FourierDivisor::One);
    multiply(sequence, signal, chirp);
  }
}

void transform_complex(const Tensor& to, const Tensor& from, const FourierPass& pass) {
  if (!folding_factor(pass.length)) return transform_by_convolution(to, from, pass);
  transform_folded(to, from, pass.inverse, pass.divisor);
}

// A complex tensor shaped like `tensor`, but with a last dim of `length`. It has no memory yet.
Tensor complex_like(const Tensor& tensor, int64 length) {
  TensorType type{.dtype = rules::complex_of(tensor.dtype()), .shape = tensor.shape()};
  type.shape.back() = length;
  return Tensor::with_type(type);
}

Tensor empty_complex_like(const Tensor& tensor, int64 length) {
  const Tensor made = complex_like(tensor, length);
  made.allocate();
  return made;
}

// A real signal of even length is a complex one of half that length.
void transform_halved(const Tensor& to, const Tensor& from, FourierPass pass) {
  const bool from_real = pass.kind == Transform::RealToHalf;
  const Tensor real = from_real ? packed(from) : to;
  pass.length /= 2;
  const Tensor pairs = complex_like(real, pass.length),
               between = empty_complex_like(real, pass.length);
  pairs.attach_contiguous(real->storage, real->offset);
  // The complex transform is normalised for half the length, so correct for that.
  const double scale = std::pow(0.5, int(pass.divisor) / 2.0);
  if (from_real) {
    transform_complex(between, pairs, pass);
    convert_halves(to, between, pass.inverse, scale);
  } else {
    convert_halves(between, packed(from, between.dtype()), pass.inverse, scale);
    transform_complex(pairs, between, pass);
  }
}

// A real signal of odd length is transformed as a complex one whose imaginary parts are zero.
void transform_widened(const Tensor& to, const Tensor& from, const FourierPass& pass) {
  const int64 length = pass.length, half = length / 2 + 1;
  const Tensor result = empty_complex_like(to, length);
  // Drops the imaginary part of each sequence's first point, and mirrors the `count` that follow
  // it.
  const auto make_symmetric = [&](const Tensor& spectra, int64 count) {
    visit<kComplex>(spectra.dtype(), [&]<class T>() {
      for (int64 first = 0; first < spectra.numel(); first += spectra.size(-1)) {
        T* const sequence = spectra.data<T>() + first;
        sequence[0].imag = 0;
        parallel_for(count, grain_for(2), [&](int64 begin, int64 end) {
          for (int64 k = begin + 1; k <= end; ++k) sequence[length - k] = math::conj(sequence[k]);
        });
      }
    });
  };
  if (pass.kind == Transform::RealToHalf) {
    transform_complex(result, from, pass);
    copy(to, result.restrided(to.sizes(), result.strides()));
    make_symmetric(to, 0);
    return;
  }
  const Tensor spectra = empty_complex_like(to, length);
  copy(spectra.restrided(from.sizes(), spectra.strides()), from);
  make_symmetric(spectra, half - 1);
  transform_complex(result, spectra, pass);
  copy(to, result);
}

}  // namespace

bool transform_long_sequences(const Tensor& to, const Tensor& from, const FourierPass& pass) {
  const bool halved = pass.kind != Transform::Complex && pass.length % 2 == 0;
  if (pass.dim != from.rank() - 1 || from.rank() == kMaxRank) return false;
  if (pass.length < (halved ? 2 * kLong : kLong)) return false;
  if (halved) {
    transform_halved(to, from, pass);
  } else if (pass.kind != Transform::Complex) {
    transform_widened(to, from, pass);
  } else if (to.impl() != from.impl()) {
    transform_complex(to, from, pass);
  } else {
    const Tensor before = empty_complex_like(to, pass.length);
    copy(before, from);
    transform_complex(to, before, pass);
  }
  return true;
}

}  // namespace tt::cpu
