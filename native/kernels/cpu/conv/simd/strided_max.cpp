#include "kernels/cpu/conv/strided_max.h"

#include "kernels/cpu/simd/loop.h"

namespace tt::cpu::TT_ISA {
namespace {

// A tap at a time, for all the windows.
template <class T>
TT_INLINE void max_by_taps(T* result, const T* x, EvenWindows windows, int64 stride) {
  const int64 step = windows.step;
  TT_INDEPENDENT
  for (int64 i = 0; i < windows.count; ++i)
    result[i] = math::maximum(x[i * stride], x[i * stride + step]);
  for (int64 tap = 2; tap < windows.taps; ++tap) {
    TT_INDEPENDENT
    for (int64 i = 0; i < windows.count; ++i)
      result[i] = math::maximum(result[i], x[i * stride + tap * step]);
  }
}

}  // namespace

template <class T>
void max_of_even_windows(T* result, const T* input, EvenWindows windows) {
  // The usual strides are spelled out, so that each gets vector code.
  if (windows.stride == 1) return max_by_taps(result, input, windows, 1);
  if (windows.stride == 2) return max_by_taps(result, input, windows, 2);
  max_by_taps(result, input, windows, windows.stride);
}

template void max_of_even_windows(float*, const float*, EvenWindows);
template void max_of_even_windows(double*, const double*, EvenWindows);

}  // namespace tt::cpu::TT_ISA
