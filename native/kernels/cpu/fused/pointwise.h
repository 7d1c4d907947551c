// Pointwise kernels as nodes of the recorder. A chain of them runs as one `FusedPass`, or as the
// epilogue of the product or convolution before it.
#pragma once

#include "kernels/cpu/iterator.h"
#include "kernels/recorder/recorder.h"

namespace tt::cpu {

// Smaller tensors stay in the cache, and their kernels take less time than recording them would.
inline constexpr int64 kLeastDeferredElements = 16384;

// What a pointwise kernel computes, apart from its operands.
struct PointwiseKernel {
  Loop loop;  // null for a copy that keeps the dtype
  DType loop_dtype;
  const Formula* formula = nullptr;  // null for a copy or a cast
  Arithmetic arithmetic = Arithmetic::None;

  int64 work() const { return formula ? formula->work : 1; }
};

// Never null.
Loop loop_of(const PointwiseKernel& kernel);

class PointwiseNode final : public recorder::Node {
 public:
  // As a `Source`, but it owns its number.
  struct Operand {
    int input;  // among the node's inputs, or -1 for a number
    DType dtype;
    bool is_uniform;
    Complex<double> number;  // its bytes, whatever the dtype
  };

  explicit PointwiseNode(const PointwiseKernel& kernel) : kernel(kernel) {}
  void run(Later later) override;

  PointwiseKernel kernel;
  SmallVector<Operand, 5> operands;

 private:
  void run_alone(bool channels_last);
};

// False, with nothing done, if the kernel is to run now. A uniform source must point to at least 16
// bytes.
bool defer_pointwise(const PointwiseKernel& kernel, const Tensor& result, const Source* sources,
                     int source_count);

inline void iterate_or_defer(const PointwiseKernel& kernel, const Tensor& result,
                             const Source* sources, int source_count) {
  if (defer_pointwise(kernel, result, sources, source_count)) return;
  iterate(kernel.loop, result, kernel.loop_dtype, sources, source_count, kernel.work());
}

}  // namespace tt::cpu
