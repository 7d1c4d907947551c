#include "composites/view.h"

#include "composites/convert.h"
#include "generated/convert.h"
#include "generated/reshape.h"
#include "generated/view.h"
#include "kernels/strides.h"
#include "rules/names.h"

namespace tt::ops {

Tensor reshape_like(const Tensor& input, const Shape& shape) {
  const bool viewable = input.is_contiguous() || strides_for_shape(input, shape);
  return view(viewable ? input : clone(input), sizes_of(shape));
}

Ints inverse_permutation(const Ints& dims) {
  Ints inverse(dims.size());
  for (int i = 0; i < dims.size(); ++i) inverse[dims[i]] = i;
  return inverse;
}

Tensor unaligned(const Tensor& grad, const Shape& input, const Names& names) {
  Ints sources = rules::alignment(input, names);
  int64 next = input.size();
  for (int64& source : sources) {
    if (source < 0) source = next++;
  }
  return reshape_like(permute(grad, inverse_permutation(sources)), input);
}

Tensor zeros_of(const TensorType& type) { return constant(type, false); }

Tensor written(const Tensor& whole, const Tensor& part, const Tensor& grad) {
  copy_(part, grad);
  return whole;
}

}  // namespace tt::ops
