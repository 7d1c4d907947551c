#include "kernels/cuda/copy.h"

#include "kernels/cpu/copy.h"
#include "kernels/cuda/addressing.h"
#include "kernels/cuda/fused/pointwise.h"
#include "kernels/cuda/runtime/gpu.h"

namespace tt::cuda {
namespace {

constexpr MapRecipe kIdentity{
    nullptr, [](const void*, DType) { return MapCode{"", "    const auto y0 = x0;\n"}; }};

Map copying(const Tensor& destination, const Tensor& source) {
  Map map;
  map.add_result(destination);
  map.add_input(source, source.dtype());
  return map;
}

void copy_on_gpu(const Tensor& destination, const Tensor& source) {
  copying(destination, source).prepare(kIdentity)();
}

// Between the host and a GPU, for contiguous tensors of one size and dtype.
void transfer(const Tensor& destination, const Tensor& source) {
  const int64 bytes = source.numel() * source.item_size();
  if (is_cuda(destination.device())) {
    copy_to_gpu(destination.device(), destination.data(), source.data(), bytes);
  } else {
    copy_to_host(source.device(), destination.data(), source.data(), bytes);
  }
}

}  // namespace

void copy(const Tensor& destination, const Tensor& source) {
  if (destination.numel() == 0) return;
  const Device to = destination.device(), from = source.device();
  if (to == from) return run_or_defer(copying(destination, source), kIdentity);
  if (is_cuda(to) && is_cuda(from)) {
    const Tensor staged = Tensor::empty(source.shape(), source.dtype(), Device::Cpu);
    copy(staged, source);
    return copy(destination, staged);
  }
  // Cast on whichever side leaves fewer bytes to transfer.
  const DType dtype = (source.item_size() < destination.item_size() ? source : destination).dtype();
  const Tensor sent = is_cuda(from) ? packed(source, dtype) : cpu::packed(source, dtype);
  if (destination.is_contiguous() && destination.dtype() == dtype &&
      destination.numel() == source.numel()) {
    return transfer(destination, sent);
  }
  const Tensor arrived = Tensor::empty(source.shape(), dtype, to);
  transfer(arrived, sent);
  is_cuda(to) ? copy_on_gpu(destination, arrived) : cpu::copy(destination, arrived);
}

void fill(const Tensor& destination, const Scalar& value) {
  Map map;
  map.add_result(destination);
  map.add_number(value, destination.dtype(), destination.dtype());
  map.prepare(kIdentity)();
}

Tensor packed(const Tensor& tensor, DType dtype) {
  if (!tensor || (tensor.is_contiguous() && tensor.dtype() == dtype)) return tensor;
  Tensor result = Tensor::empty(tensor.shape(), dtype, tensor.device());
  copy_on_gpu(result, tensor);
  return result;
}

Tensor in_dtype(const Tensor& tensor, DType dtype) {
  if (tensor.dtype() == dtype) return tensor;
  Tensor distinct = tensor;
  for (int dim = 0; dim < tensor.rank() && tensor.numel() > 0; ++dim) {
    if (tensor.stride(dim) == 0) distinct = narrowed(distinct, dim, 0, 1);
  }
  distinct = packed(distinct, dtype);
  return distinct.restrided(tensor.sizes(), broadcast_strides(distinct, tensor.rank()));
}

Tensor reshaped(const Tensor& tensor, const Ints& sizes) {
  return packed(tensor).restrided(sizes, contiguous_strides(shape_of(sizes)));
}

Tensor filled(const Ints& sizes, DType dtype, Device device, const Scalar& value) {
  Tensor result = Tensor::empty(sizes, dtype, device);
  fill(result, value);
  return result;
}

WorkingResult::WorkingResult(const Tensor& result, DType dtype)
    : result(result),
      tensor(result.dtype() == dtype && result.is_contiguous()
                 ? result
                 : Tensor::empty(result.shape(), dtype, result.device())) {}

void WorkingResult::finish() const {
  if (tensor.impl() != result.impl()) copy_on_gpu(result, tensor);
}

std::string cast_program(DType to, DType from) {
  const MapSlots slots{{to, to, false}, {from, from, false}};
  return map_program(kIdentity.code(), slots, 1, to == from ? map_width(slots) : 1);
}

}  // namespace tt::cuda
