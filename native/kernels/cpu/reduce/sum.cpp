#include "kernels/cpu/reduce/sum.h"

#include "kernels/cpu/reduce/reducer.h"

namespace tt::cpu {

void sum(const Tensor& result, const Tensor& input, const Ints& dims) {
  reduce(result, input, dims, {.combine = Combine::Add});
}

}  // namespace tt::cpu
