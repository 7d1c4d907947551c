#include "kernels/cpu/sum.h"

#include "kernels/cpu/reduction.h"

namespace tt::cpu {

void sum(const Tensor& result, const Tensor& input, const Ints& dims) {
  reduce(result, input, dims, {.combine = Combine::Add});
}

}  // namespace tt::cpu
