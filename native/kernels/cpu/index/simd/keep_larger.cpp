#include "kernels/cpu/index/keep_larger.h"

namespace tt::cpu::TT_ISA {

template <class T>
void keep_larger(T* __restrict largest, int64* __restrict rows, const T* __restrict values,
                 int64 row, int64 count) {
  for (int64 i = 0; i < count; ++i) {
    const T old = largest[i], value = values[i];
    const bool wins = !(value <= old) & (old == old);
    // With a mask and not `?:`, from which the compiler would make slow conditional stores.
    rows[i] ^= (rows[i] ^ row) & -int64(wins);
    largest[i] = (value > old) | (value != value) ? value : old;
  }
}

template void keep_larger(float*, int64*, const float*, int64, int64);
template void keep_larger(double*, int64*, const double*, int64, int64);

}  // namespace tt::cpu::TT_ISA
