#include "kernels/cpu/fourier.h"

#include <cmath>

#include "core/threads.h"
#include "kernels/cpu/copy.h"
#include "kernels/cpu/fourier_batches.h"
#include "kernels/cpu/fourier_roots.h"
#include "kernels/scipy.h"
#include "rules/dtypes.h"

namespace tt {

decltype(scipy_transform) scipy_transform = nullptr;

namespace cpu {
namespace {

// Only a batch of lines is vectorised and shared out, so a line this long is folded into one.
constexpr int64 kLong = 1 << 15;

struct Direction {
  bool inverse;
  Divisor divisor;
};

void run_scipy(const Tensor& result, const Tensor& input, Transform kind, const Ints& sizes,
               const Ints& dims, Direction direction) {
  constexpr const char* kNames[][2] = {{"fft", "ifft"}, {"rfft", "ihfft"}, {"hfft", "irfft"}};
  constexpr const char* kNorms[] = {"backward", "ortho", "forward"};
  const auto [inverse, divisor] = direction;
  scipy_transform({.last = kNames[int(kind)][inverse],
                   .others = kNames[0][inverse],
                   .sizes = sizes,
                   .dims = dims,
                   .norm = kNorms[inverse ? 2 - int(divisor) : int(divisor)],
                   .workers = thread_count()},
                  result, input);
}

// Along one dim, from complex to complex. `to` is contiguous, and may be `from`.
void transform_lines(const Tensor& to, const Tensor& from, int64 dim, Direction direction) {
  const Ints sizes{to.size(dim)}, dims{dim};
  const auto [inverse, divisor] = direction;
  if (transform_in_lanes(to, from, Transform::Complex, sizes, dims, inverse, divisor)) return;
  run_scipy(to, from, Transform::Complex, sizes, dims, direction);
}

// The largest factor of a long `n` up to its root, or zero if that is too small to fold it by.
int64 folding_factor(int64 n) {
  if (n < kLong) return 0;
  for (int64 factor = int64(std::sqrt(double(n))); factor >= 64; --factor) {
    if (n % factor == 0) return factor;
  }
  return 0;
}

// Cooley and Tukey's split of the last dim into transforms of `columns` points and then of the
// rest.
void transform_folded(const Tensor& result, const Tensor& input, int64 columns,
                      Direction direction) {
  const int64 rows = input.size(-1) / columns;
  Ints sizes = input.sizes(), strides = input.strides();
  sizes.back() = rows;
  sizes.push_back(columns);
  strides.push_back(rows * input.stride(-1));
  const Tensor matrices = result.restrided(sizes, contiguous_strides(shape_of(sizes)));
  transform_lines(matrices, input.restrided(sizes, strides), input.rank(), direction);
  twiddle(matrices, direction.inverse);
  transform_lines(matrices, matrices, input.rank() - 1, direction);
}

// The memory of a contiguous real tensor, as complex numbers.
Tensor paired(const Tensor& real) {
  TensorType type{.dtype = rules::complex_of(real.dtype()), .shape = real.shape()};
  type.shape.back() = real.size(-1) / 2;
  const Tensor pairs = Tensor::with_type(type);
  pairs.attach_contiguous(real->storage, real->offset);
  return pairs;
}

// False, with nothing done, unless the last dim is long and can be folded.
bool transform_long_lines(const Tensor& result, const Tensor& input, Transform kind, int64 length,
                          Direction direction) {
  const bool halved = kind != Transform::Complex;
  const int64 columns = halved && length % 2 ? 0 : folding_factor(halved ? length / 2 : length);
  if (!columns || input.rank() == kMaxRank) return false;
  if (!halved) {
    transform_folded(result, input, columns, direction);
    return true;
  }
  // The folded transform divides for half the length.
  const double scale = std::pow(0.5, int(direction.divisor) / 2.0);
  const Tensor signal = paired(kind == Transform::RealToHalf ? packed(input) : result);
  const Tensor between = Tensor::empty(signal.shape(), signal.dtype(), Device::Cpu);
  if (kind == Transform::RealToHalf) {
    transform_folded(between, signal, columns, direction);
    convert_halves(result, between, direction.inverse, scale);
  } else {
    convert_halves(between, packed(input, between.dtype()), direction.inverse, scale);
    transform_folded(signal, between, columns, direction);
  }
  return true;
}

}  // namespace

void fourier(const Tensor& result, const Tensor& input, Transform kind, const Ints& sizes,
             const Ints& dims, bool inverse, Divisor divisor) {
  if (result.numel() == 0) return;
  if (transform_in_lanes(result, input, kind, sizes, dims, inverse, divisor)) return;
  const Direction direction{inverse, divisor};
  const bool only_rows = dims == Ints{input.rank() - 1};
  if (only_rows && transform_long_lines(result, input, kind, sizes[0], direction)) return;
  run_scipy(result, input, kind, sizes, dims, direction);
}

}  // namespace cpu
}  // namespace tt
