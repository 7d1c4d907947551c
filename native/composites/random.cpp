#include "composites/random.h"

#include "composites/convert.h"
#include "generated/random.h"

namespace tt::ops {

Tensor random_order(const TensorType& type, Generator* generator) {
  if (type.device.value() == Device::Meta) return constant(type, 0);
  return converted(shuffled_indices(type.shape[0].size.value(), generator), type);
}

Tensor normal_draws(const Operand& mean, const Operand& deviation, const TensorType& type,
                    Generator* generator) {
  const Tensor like = Tensor::with_type(type);
  return normal_for_each(as_tensor_like(mean, like), as_tensor_like(deviation, like), generator);
}

Results refuse_gamma_curvature() {
  fail(ErrorKind::NotImplemented, "standard_gamma has no second derivative");
}

}  // namespace tt::ops
