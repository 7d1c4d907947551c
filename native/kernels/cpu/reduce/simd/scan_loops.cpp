#include "kernels/cpu/reduce/scan_loops.h"

#include "kernels/cpu/simd/loop.h"

namespace tt::cpu::TT_ISA {

template <class T>
void scan_columns(T* y, const T* x, ScanColumns columns, bool multiplies) {
  typename math::Choose<is_floating<T>, double, T>::Type totals[ScanColumns::kMost];
  for (int64 i = 0; i < columns.count; ++i) totals[i] = y[i] = x[i];
  for (int64 step = 1; step < columns.length; ++step) {
    x += columns.stride, y += columns.stride;
    TT_INDEPENDENT
    for (int64 i = 0; i < columns.count; ++i) {
      totals[i] = multiplies ? totals[i] * x[i] : totals[i] + x[i];
      y[i] = T(totals[i]);
    }
  }
}

template void scan_columns(float*, const float*, ScanColumns, bool);
template void scan_columns(double*, const double*, ScanColumns, bool);
template void scan_columns(int64*, const int64*, ScanColumns, bool);

}  // namespace tt::cpu::TT_ISA
