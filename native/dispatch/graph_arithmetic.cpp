#include "autograd/arithmetic.h"
#include "composites/creation/convert.h"
#include "composites/shape/view.h"
#include "composites/sparse/sparse.h"
#include "dispatch/call.h"
#include "generated/creation/convert.h"
#include "generated/creation/creation.h"
#include "generated/pointwise/arithmetic.h"
#include "generated/reduce/reduce.h"
#include "generated/shape/view.h"

namespace tt::autograd::arithmetic {

Tensor added(const Tensor& a, const Tensor& b) { return ops::add(a, b); }
Tensor copied(const Tensor& tensor) { return ops::clone(tensor); }
Tensor on_host(const Tensor& tensor) {
  return tensor.device() == Device::Cpu ? tensor : ops::to_cpu(tensor);
}
Tensor selected(const Tensor& tensor, int dim, int64 index) {
  return ops::select(tensor, dim, index);
}
Tensor named(Tensor tensor, const Shape& shape) { return with_names(std::move(tensor), shape); }

Tensor filled(const TensorType& type, int value) {
  return type.layout.must_be(Layout::Sparse) ? ops::without_entries(type)
                                             : ops::constant(type, value);
}

Tensor fitted(Tensor gradient, const TensorType& type) {
  require(type.layout.may_be(gradient.type().layout), ErrorKind::Layout, "a ", type.layout,
          " tensor needs a ", type.layout, " gradient");
  if (!same_sizes(gradient.shape(), type.shape)) {
    const int lead = gradient.rank() - type.shape.size();
    Ints dims;
    for (int i = 0; i < gradient.rank(); ++i) {
      if (i < lead || (type.shape[i - lead].size.is(1) && gradient.size(i) != 1)) dims.push_back(i);
    }
    const bool only_leading = dims.size() == lead;
    if (!dims.empty()) gradient = ops::sum(gradient, dims, !only_leading);
    if (!only_leading) gradient = ops::reshape_like(gradient, type.shape);
    require(same_sizes(gradient.shape(), type.shape), ErrorKind::Runtime, "a gradient of shape ",
            gradient.shape(), " does not fit a tensor of shape ", type.shape);
  }
  return ops::converted(gradient, type);
}

void add_into(const Tensor& destination, const Tensor& source) { ops::add_(destination, source); }
void copy_into(const Tensor& destination, const Tensor& source) { ops::copy_(destination, source); }
void clear(const Tensor& destination) { ops::fill_(destination, 0); }

}  // namespace tt::autograd::arithmetic
