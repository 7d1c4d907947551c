#include "composites/creation/gpu.h"

#include "composites/creation/convert.h"
#include "generated/creation/convert.h"
#include "kernels/cuda/runtime/memory.h"

namespace tt::ops {

Tensor moved_to_gpu(const Tensor& input, const TensorType& type) {
  require(is_cuda(type.device.value()), ErrorKind::Device, type.device,
          " is not a GPU; move the tensor there with .to()");
  return converted(input, type);
}

Tensor pinned(const Tensor& input) {
  require(input.device() == Device::Cpu, ErrorKind::Device,
          "only host memory can be pinned, but the tensor is on ", input.device());
  if (cuda::is_pinned(*input->storage)) return input;
  const Tensor result = Tensor::with_type({.dtype = input.dtype(), .shape = input.shape()});
  result.attach(cuda::allocate_pinned(input.numel() * input.item_size()),
                contiguous_strides(input.shape()), 0);
  return copy_(result, input);
}

}  // namespace tt::ops
