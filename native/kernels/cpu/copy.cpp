#include "kernels/cpu/copy.h"

#include "kernels/cpu/blocks.h"
#include "kernels/cpu/fused/pointwise.h"

namespace tt::cpu {

void copy(const Tensor& destination, const Tensor& source) {
  const DType to = destination.dtype(), from = source.dtype();
  const Source elements = Source::of(source, from);
  if (to == from) return iterate(nullptr, destination, to, &elements, 1);
  iterate_or_defer({cast_loop(to, from), to}, destination, &elements, 1);
}

void fill(const Tensor& destination, const Scalar& value) {
  Complex<double> element;
  value.store(destination.dtype(), &element);
  const Source source = Source::repeated(&element, destination.dtype());
  iterate(nullptr, destination, destination.dtype(), &source, 1);
}

Tensor packed(const Tensor& tensor, DType dtype) {
  if (tensor.is_contiguous() && tensor.dtype() == dtype) return tensor;
  Tensor result = Tensor::empty(tensor.shape(), dtype, tensor.device());
  copy(result, tensor);
  return result;
}

}  // namespace tt::cpu
