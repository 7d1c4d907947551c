#include "kernels/cpu/fft/fft.h"

#include <algorithm>

#include "core/threads.h"
#include "kernels/cpu/copy.h"
#include "kernels/cpu/fft/batches.h"
#include "kernels/cpu/fft/four_step.h"
#include "kernels/scipy.h"
#include "rules/dtypes.h"

namespace tt {

decltype(scipy_transform) scipy_transform = nullptr;

namespace cpu {
namespace {

constexpr int64 kWorthTwoCopies = 4096;  // elements

Tensor with_dim_last(const Tensor& tensor, int64 dim) {
  Ints sizes = tensor.sizes(), strides = tensor.strides();
  for (Ints* list : {&sizes, &strides}) std::swap((*list)[dim], list->back());
  return tensor.restrided(sizes, strides);
}

bool transform_as_rows(const Tensor& to, const Tensor& from, const FourierPass& pass) {
  const int64 dim = pass.dim, last = to.rank() - 1;
  if (dim == last || to.numel() < kWorthTwoCopies) return false;
  const Tensor columns = with_dim_last(to, dim);
  const Tensor rows = Tensor::empty(columns.shape(), to.dtype(), Device::Cpu);
  run_pass(rows, with_dim_last(from, dim),
           {pass.kind, last, pass.length, pass.inverse, pass.divisor});
  copy(columns, rows);
  return true;
}

// The spectrum of real rows is its first half, and then that half's mirror image, conjugated.
void transform_real_rows(const Tensor& to, const Tensor& from, FourierPass pass) {
  const int64 length = pass.length, kept = length / 2 + 1;
  Ints sizes = to.sizes();
  sizes.back() = kept;
  const Tensor half = Tensor::empty(sizes, to.dtype(), Device::Cpu);
  pass.kind = Transform::RealToHalf;
  run_pass(half, from, pass);
  visit<kComplex>(to.dtype(), [&]<class T>() {
    parallel_for(to.numel() / length, grain_for(length), [&](int64 begin, int64 end) {
      for (int64 row = begin; row < end; ++row) {
        const T* const bins = half.data<T>() + row * kept;
        T* const whole = to.data<T>() + row * length;
        std::copy_n(bins, kept, whole);
        for (int64 k = kept; k < length; ++k)
          whole[k] = {bins[length - k].real, -bins[length - k].imag};
      }
    });
  });
}

}  // namespace

void run_pass(const Tensor& to, const Tensor& from, const FourierPass& pass) {
  for (const auto attempt : {transform_with_simd, transform_long_sequences, transform_as_rows}) {
    if (attempt(to, from, pass)) return;
  }
  constexpr const char* kNames[][2] = {{"fft", "ifft"}, {"rfft", "ihfft"}, {"hfft", "irfft"}};
  constexpr const char* kNorms[] = {"backward", "ortho", "forward"};
  scipy_transform({.name = kNames[int(pass.kind)][pass.inverse],
                   .size = pass.length,
                   .dim = pass.dim,
                   .norm = kNorms[pass.inverse ? 2 - int(pass.divisor) : int(pass.divisor)]},
                  to, from);
}

void fourier(const Tensor& result, const Tensor& input, Transform kind, const Ints& sizes,
             const Ints& dims, bool inverse, FourierDivisor divisor) {
  if (result.numel() == 0) return;
  // The real signal is at one end of the passes, and its dim is the last of `dims`.
  const bool to_real = kind == Transform::HalfToReal;
  const int last = dims.size() - 1;
  const Tensor between =
      to_real && last > 0
          ? Tensor::empty(input.shape(), rules::complex_of(input.dtype()).value(), Device::Cpu)
          : result;
  for (int step = 0; step <= last; ++step) {
    const int i = to_real ? step : last - step;
    const bool real_rows = step == 0 && kind == Transform::Complex &&
                           kFloating.may_be(input.dtype()) && dims[i] == input.rank() - 1;
    const FourierPass pass{i == last ? kind : Transform::Complex, dims[i], sizes[i], inverse,
                           divisor};
    const Tensor &to = step == last ? result : between, &from = step == 0 ? input : between;
    real_rows ? transform_real_rows(to, from, pass) : run_pass(to, from, pass);
  }
}

}  // namespace cpu
}  // namespace tt
