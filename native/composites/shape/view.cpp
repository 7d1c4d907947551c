#include "composites/shape/view.h"

#include "autograd/views.h"
#include "composites/creation/convert.h"
#include "generated/creation/convert.h"
#include "generated/creation/ranges.h"
#include "generated/index/index.h"
#include "generated/pointwise/arithmetic.h"
#include "generated/shape/reshape.h"
#include "generated/shape/strided.h"
#include "generated/shape/view.h"
#include "kernels/pieces.h"
#include "kernels/strides.h"
#include "rules/shape/names.h"
#include "rules/shape/rearrange.h"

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

Tensor restrided_view(const Tensor& input, const Ints& size, const Ints& stride,
                      std::optional<int64> storage_offset) {
  const Tensor view = strided_alias(input, size, stride, storage_offset);
  autograd::link_view(view, input);
  if (!autograd::grad_enabled() || !input.requires_grad()) return view;
  // The view may reach elements of the base that the input leaves out.
  const bool follows_base =
      input->base && !autograd::is_leaf(input) && !autograd::is_function_view(input);
  const Tensor whole = follows_base ? Tensor(input->base) : input;
  const Tensor& source = whole.requires_grad() ? whole : input;
  require(!overlaps_itself(source), ErrorKind::Gradient,
          "the tensor's elements share memory, so this has no gradient; clone() it first");
  autograd::record_view(view, source);
  return view;
}

Tensor allocated_with_strides(const TensorType& type, const Ints& strides) {
  const Extent reach = reach_of(sizes_of(type.shape), strides, size_of(type.dtype.value()));
  Tensor tensor = Tensor::with_type(type);
  tensor->type.gradient = Gradient::Without;
  tensor.attach(Storage::allocate(type.device.value(), (Size(reach.end) - reach.begin).word()),
                strides, -reach.begin);
  return tensor;
}

Tensor windows_gradient(const Tensor& grad, const TensorType& input, int64 dim, int64 step) {
  const Tensor zeros = zeros_of(input);
  if (grad.numel() == 0) return zeros;
  if (input.shape.empty()) return reshape_like(grad, input.shape);
  // Parts of the windows that are no longer than the step do not overlap, so each is one addition.
  // The 16-bit floats would be rounded after each.
  constexpr int64 kMostParts = 16;
  const int64 size = grad.size(-1), parts = (size - 1) / step + 1;
  if (parts == 1 || (parts <= kMostParts && !kHalf.may_be(grad.dtype()))) {
    for (int64 part = parts - 1; part >= 0; --part) {
      const int64 first = part * step, length = std::min(step, size - first);
      const Tensor reach = narrow(zeros, dim, first, (grad.size(dim) - 1) * step + length);
      add_(windows(reach, dim, length, step), narrow(grad, -1, first, length));
    }
    return zeros;
  }
  const Tensor positions = arange(zeros.size(dim), {}, {}, {}, zeros.device());
  return index_add_(zeros, dim, flatten(windows(positions, 0, grad.size(-1), step)),
                    flatten(movedim(grad, {-1}, {dim + 1}), dim, dim + 1));
}

Tensor rearranged(const Tensor& input, const std::string& pattern, const Shape& lengths) {
  const rules::Rearrangement plan = rules::rearrangement(input.shape(), pattern, lengths);
  const Tensor axes = same_sizes(input.shape(), plan.axes) ? input : reshape_like(input, plan.axes);
  const Tensor ordered = permute(axes, plan.order);
  return same_sizes(ordered.shape(), plan.result) ? ordered : reshape_like(ordered, plan.result);
}

}  // namespace tt::ops
