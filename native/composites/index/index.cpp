#include "composites/index/index.h"

#include "composites/index/subscript.h"
#include "composites/operators.h"
#include "composites/shape/view.h"
#include "generated/creation/convert.h"
#include "generated/creation/creation.h"
#include "generated/index/index.h"
#include "generated/index/masks.h"
#include "generated/index/subscript.h"
#include "generated/pointwise/arithmetic.h"
#include "generated/pointwise/bitwise.h"
#include "generated/pointwise/choose.h"
#include "generated/pointwise/compare.h"
#include "generated/shape/join.h"
#include "generated/shape/reshape.h"
#include "generated/shape/view.h"
#include "kernels/strides.h"
#include "rules/axes.h"
#include "rules/index/subscript.h"

namespace tt::ops {

Tensor scaled_source(const Tensor& source, const Scalar& alpha) {
  return alpha.is(1) ? source : mul(source.without_history(), alpha);
}

Tensor scaled_by_conjugate(const Tensor& grad, const Scalar& alpha) {
  if (alpha.kind() != Scalar::Kind::Complex) return alpha.is(1) ? grad : mul(grad, alpha);
  const auto [real, imag] = alpha.as<Complex<double>>();
  return mul(grad, Scalar(Complex<double>{real, -imag}));
}

Tensor gather_gradient(const Tensor& grad, const TensorType& input, int64 dim,
                       const Tensor& index) {
  return scatter_add_(zeros_of(input), dim, index, grad);
}

Tensor scattered_part(Tensor src, const Tensor& index) {
  if (src.numel() == index.numel()) return reshape_like(src, index.shape());
  for (int i = 0; i < src.rank(); ++i) src = narrow(src, i, 0, index.size(i));
  return src.rank() == index.rank() ? src : reshape_like(src, index.shape());
}

Tensor padded_to_source(const Tensor& part, const TensorType& src) {
  if (rules::numel_of(src.shape).is(part.numel())) return reshape_like(part, src.shape);
  return embedded(part, src, [&](const Tensor& whole) { return scattered_part(whole, part); });
}

Tensor scatter_source_gradient(const Tensor& grad, int64 dim, const Tensor& index,
                               const TensorType& src) {
  return index.numel() == 0 ? zeros_of(src) : padded_to_source(gather(grad, dim, index), src);
}

Tensors nonzero_columns(const Tensor& input) {
  return unbind(nonzero(input.rank() ? input : unsqueeze(input, 0)), 1);
}

Tensor taken_flat(const Tensor& input, const Tensor& index) {
  if (input.numel() <= index.numel() || strides_for_shape(input, {Dim(input.numel())})) {
    return pick(flatten(input), {index}, {0});
  }
  // Flattening the input would copy more elements than are taken. So the index is checked by a
  // gather from a broadcast scalar of the same length.
  pick(expand(as_tensor_like(0, index), {input.numel()}), {index}, {0});
  Tensors coordinates(input.rank());
  Ints dims(input.rank());
  Tensor rest = to(index, DType::Int64);
  for (int dim = input.rank() - 1; dim >= 0; --dim) {
    dims[dim] = dim;
    coordinates[dim] = remainder(rest, input.size(dim));
    rest = floor_divide(rest, input.size(dim));
  }
  return pick(input, coordinates, dims);
}

Tensor taken_along_dim(const Tensor& input, const Tensor& indices, std::optional<int64> dim,
                       const Shape& result) {
  if (!dim) return take(input, flatten(indices));
  Ints sizes = sizes_of(result);
  const Tensor wide = to(indices, DType::Int64);
  const int64 size = input.size(*dim);
  const Tensor from_end = bitwise_and(lt(wide, 0), ge(wide, -size));
  const Tensor positions = expand(where(from_end, wide + size, wide), sizes);
  if (input.rank() > 0) sizes[*dim] = size;
  return gather(expand(input, sizes), *dim, positions);
}

Tensor selected_by_mask(const Tensor& input, const Tensor& mask) {
  const Ints sizes = sizes_of(rules::broadcast(input.shape(), mask.shape()));
  return read_subscript(expand(input, sizes), rules::as_subscript({expand(mask, sizes)}));
}

Tensor scattered_by_mask(const Tensor& input, const Tensor& mask, const Tensor& source,
                         const Shape& result) {
  const Tensor copy = clone(expand(input, sizes_of(result)));
  if (copy.device() == Device::Meta) return copy;
  const Tensor positions = select(true_positions(flatten(expand(mask, copy.sizes()))), 1, 0);
  require(positions.numel() <= source.numel(), ErrorKind::Shape, "the mask selects ",
          positions.numel(), " elements, but 'source' has only ", source.numel());
  // Flattening the whole of a source with gaps would copy more than is used.
  const int64 per_row = source.rank() && source.numel() ? source.numel() / source.size(0) : 0;
  const Tensor used =
      per_row ? narrow(source, 0, 0, (positions.numel() + per_row - 1) / per_row) : source;
  put_picked_(flatten(copy), {positions}, {0}, narrow(flatten(used), 0, 0, positions.numel()),
              false);
  return copy;
}

Tensor mask_source_gradient(const Tensor& grad, const Tensor& mask, const TensorType& source) {
  if (grad.device() == Device::Meta) return zeros_of(source);
  const Tensor used = masked_select(grad, mask);
  return embedded(used, source,
                  [&](const Tensor& whole) { return narrow(flatten(whole), 0, 0, used.numel()); });
}

}  // namespace tt::ops
