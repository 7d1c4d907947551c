#include "kernels/cpu/fourier.h"

#include "core/threads.h"
#include "kernels/scipy.h"

namespace tt {

decltype(scipy_transform) scipy_transform = nullptr;

void cpu::fourier(const Tensor& result, const Tensor& input, Transform kind, const Ints& sizes,
                  const Ints& dims, bool inverse, Divisor divisor) {
  if (result.numel() == 0) return;
  constexpr const char* kNames[][2] = {{"fftn", "ifftn"}, {"rfftn", "ihfftn"}, {"hfftn", "irfftn"}};
  constexpr const char* kNorms[] = {"backward", "ortho", "forward"};
  const char* norm = kNorms[inverse ? 2 - int(divisor) : int(divisor)];
  const int workers = input.numel() > grain_for(1) ? thread_count() : 1;
  // SciPy has no `out`, so its array becomes the result's memory.
  const Tensor made = scipy_transform(kNames[int(kind)][inverse], input, sizes, dims, norm, workers,
                                      result.dtype());
  result.attach(made->storage, result.strides(), made->offset);
}

}  // namespace tt
