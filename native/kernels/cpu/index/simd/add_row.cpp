#include "kernels/cpu/index/add_row.h"

namespace tt::cpu::TT_ISA {

template <class T>
void add_row(T* __restrict sums, const T* __restrict values, int64 count) {
  for (int64 i = 0; i < count; ++i) sums[i] += values[i];
}

template void add_row(float*, const float*, int64);
template void add_row(double*, const double*, int64);

}  // namespace tt::cpu::TT_ISA
