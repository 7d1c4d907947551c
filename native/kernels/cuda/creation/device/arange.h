#pragma once

#include "kernels/cuda/device/elements.h"
#include "kernels/formulas/complex.h"

namespace tt::cuda {

struct Arange {
  char* result;
  int64 count, half;  // from `half` on, elements count back from `last`
  bool is_exact;
  int64 exact_first, exact_step;
  Complex<double> first, step, last;

  template <class T>
  TT_INLINE void each(int64 i) const {
    char* element = result + i * sizeof(T);
    if (is_exact) return store<T>(element, int64(exact_first + uint64(exact_step) * i));
    store<T>(element, i < half ? first + step * double(i) : last + step * double(i - (count - 1)));
  }
};

}  // namespace tt::cuda
