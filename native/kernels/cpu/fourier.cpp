#include "kernels/cpu/fourier.h"

#include <cmath>

#include "core/threads.h"
#include "kernels/cpu/copy.h"
#include "kernels/formulas/complex.h"
#include "kernels/scipy.h"

namespace tt {

decltype(scipy_transform) scipy_transform = nullptr;

namespace cpu {
namespace {

// From this many elements, threads and a better layout are worth their cost.
constexpr int64 kLarge = 1 << 15;
// SciPy vectorises and shares out only a batch of lines, so a line this long is folded into one.
constexpr int64 kLong = 1 << 17;

struct Direction {
  bool inverse;
  Divisor divisor;
};

Tensor run_scipy(Transform kind, const Tensor& input, const Ints& sizes, const Ints& dims,
                 Direction direction, DType dtype, bool in_place) {
  constexpr const char* kNames[][2] = {{"fftn", "ifftn"}, {"rfftn", "ihfftn"}, {"hfftn", "irfftn"}};
  constexpr const char* kNorms[] = {"backward", "ortho", "forward"};
  const auto [inverse, divisor] = direction;
  return scipy_transform({.name = kNames[int(kind)][inverse],
                          .sizes = sizes,
                          .dims = dims,
                          .norm = kNorms[inverse ? 2 - int(divisor) : int(divisor)],
                          .workers = input.numel() >= kLarge ? thread_count() : 1,
                          .dtype = dtype,
                          .in_place = in_place},
                         input);
}

void transform_in_place(const Tensor& values, const Ints& dims, Direction direction) {
  Ints sizes;
  for (int64 dim : dims) sizes.push_back(values.size(dim));
  run_scipy(Transform::Complex, values, sizes, dims, direction, values.dtype(), true);
}

// The elements of a column then fall in few cache sets.
bool has_round_rows(const Tensor& tensor) { return tensor.size(-1) % 128 == 0; }

Tensor copy_with_spaced_rows(const Tensor& source) {
  Ints sizes = source.sizes();
  if (has_round_rows(source)) sizes.back() += 8;
  const Tensor room = Tensor::empty(sizes, source.dtype(), Device::Cpu);
  const Tensor values = room.restrided(source.sizes(), room.strides());
  copy(values, source);
  return values;
}

// Multiplies element (j, k) of each matrix by exp(sign 2 pi i j k / n), where n is its size.
template <class T>
void twiddle(const Tensor& matrices, double sign) {
  constexpr int64 kBlock = 32;
  const int64 rows = matrices.size(-2), columns = matrices.size(-1), spacing = matrices.stride(-2);
  // The root of j k = a * rows + b is the product of those of its two terms.
  std::vector<Complex<double>> coarse(columns), fine(rows);
  for (auto* table : {&coarse, &fine}) {
    const double turn = sign * 2 * math::kPi / double(table == &fine ? rows * columns : columns);
    for (std::size_t i = 0; i < table->size(); ++i) {
      (*table)[i] = {std::cos(turn * double(i)), std::sin(turn * double(i))};
    }
  }
  const auto root = [&](int64 power) {
    return cast<Complex<T>>(coarse[power / rows] * fine[power % rows]);
  };
  Complex<T>* data = matrices.data<Complex<T>>();
  parallel_for(matrices.numel() / columns, grain_for(4 * columns), [&](int64 begin, int64 end) {
    for (int64 row = begin; row < end; ++row) {
      const int64 j = row % rows;
      Complex<T> steps[kBlock];
      for (int64 k = 0; k < kBlock; ++k) steps[k] = root(j * k);
      for (int64 first = 0; first < columns; first += kBlock) {
        const Complex<T> start = root(j * first);
        Complex<T>* block = data + row * spacing + first;
        for (int64 k = 0; k < std::min(kBlock, columns - first); ++k) {
          block[k] = block[k] * (start * steps[k]);
        }
      }
    }
  });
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
  const Tensor matrices = copy_with_spaced_rows(input.restrided(sizes, strides));
  transform_in_place(matrices, {-1}, direction);
  visit<kFloating - kHalf>(result.item_size() == 8 ? DType::Float32 : DType::Float64,
                           [&]<class T>() { twiddle<T>(matrices, direction.inverse ? 1 : -1); });
  transform_in_place(matrices, {-2}, direction);
  copy(result.restrided(sizes, contiguous_strides(matrices.shape())), matrices);
}

}  // namespace

void fourier(const Tensor& result, const Tensor& input, Transform kind, const Ints& sizes,
             const Ints& dims, bool inverse, Divisor divisor) {
  if (result.numel() == 0) return;
  const Direction direction{inverse, divisor};
  const bool large_complex = input.dtype() == result.dtype() && input.numel() >= kLarge;
  const bool only_rows = dims == Ints{input.rank() - 1};
  if (large_complex && only_rows && input.rank() < kMaxRank) {
    if (const int64 columns = folding_factor(sizes[0])) {
      return transform_folded(result, input, columns, direction);
    }
  }
  if (large_complex && !only_rows && has_round_rows(input)) {
    const Tensor values = copy_with_spaced_rows(input);
    transform_in_place(values, dims, direction);
    return copy(result, values);
  }
  // SciPy has no `out`, so its array becomes the result's memory.
  const Tensor made = run_scipy(kind, input, sizes, dims, direction, result.dtype(), false);
  result.attach(made->storage, result.strides(), made->offset);
}

}  // namespace cpu
}  // namespace tt
