#include "kernels/cpu/creation/arange.h"

#include "core/threads.h"
#include "kernels/formulas/complex.h"

namespace tt::cpu {
namespace {

// Elements [begin, end), counted from `origin` at position `anchor`.
template <class T, class Exact>
void fill_arange_as(T* elements, int64 begin, int64 end, Exact origin, int64 anchor, Exact step) {
  parallel_for(end - begin, grain_for(1), [=](int64 from, int64 to) {
    const Exact first = origin, rise = step;
    const int64 shift = begin - anchor;
    T* out = elements + begin;
    int64 i = from;
    if constexpr (is_floating<T> && is_same<Exact, double>) {
      // Blocks of a fixed length become vector code, if they convert only 32-bit integers.
      for (constexpr int kBlock = 16; i + kBlock <= to; i += kBlock) {
        const double start = double(i + shift);
#pragma GCC unroll 4
        for (int j = 0; j < kBlock; ++j) out[i + j] = cast<T>(first + rise * (start + j));
      }
    }
#pragma GCC unroll 4
    for (; i < to; ++i) out[i] = cast<T>(first + rise * Real<Exact>(i + shift));
  });
}

}  // namespace

void fill_arange(const Tensor& result, const Scalar& first, const Scalar& step,
                 const std::optional<Scalar>& last) {
  const int64 count = result.numel(), half = last && count > 1 ? count / 2 : count;
  visit<kNumeric>(result.dtype(), [&]<class T>() {
    T* elements = result.data<T>();
    if (first.is_integral() && step.is_integral() && !last) {
      return fill_arange_as(elements, 0, count, first.as<int64>(), 0, step.as<int64>());
    }
    using Exact = std::conditional_t<is_complex<T>, Complex<double>, double>;
    fill_arange_as(elements, 0, half, first.as<Exact>(), 0, step.as<Exact>());
    if (last) fill_arange_as(elements, half, count, last->as<Exact>(), count - 1, step.as<Exact>());
  });
}

}  // namespace tt::cpu
