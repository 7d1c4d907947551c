#pragma once

#include "kernels/cpu/gemm/microkernel.h"
#include "kernels/cpu/reduce/reducer.h"

namespace tt::cpu {

// A result that is a sum over many steps, and has too few blocks to occupy many threads. Slices of
// the steps are summed apart; how many there are does not depend on the number of threads.
class PartialSums {
 public:
  PartialSums(const Tensor& result, int64 slices)
      : result_(result),
        sums_(slices == 1
                  ? result
                  : Tensor::empty(Ints{slices, result.numel()}, result.dtype(), Device::Cpu)) {}

  const Tensor& all() const { return sums_; }
  // Laid out like the result, which is contiguous.
  template <class T>
  T* slice(int64 index) const {
    return sums_.data<T>() + index * result_.numel();
  }
  void add_up() const {
    if (sums_.impl() == result_.impl()) return;
    reduce(result_.restrided({result_.numel()}, {1}), sums_, {0}, {Combine::Add});
  }

 private:
  Tensor result_, sums_;
};

inline int64 slices_for(int64 steps, int64 blocks) {
  return least(blocks_in(steps, 3), blocks_in(16, blocks));
}

}  // namespace tt::cpu
