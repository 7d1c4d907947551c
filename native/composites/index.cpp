#include "composites/index.h"

#include "composites/view.h"
#include "generated/arithmetic.h"
#include "generated/creation.h"
#include "generated/index.h"
#include "generated/join.h"
#include "generated/reshape.h"
#include "generated/view.h"
#include "rules/axes.h"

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

Tensor scatter_source_gradient(const Tensor& grad, int64 dim, const Tensor& index,
                               const TensorType& src) {
  if (index.numel() == 0) return zeros_of(src);
  const Tensor part = gather(grad, dim, index);
  if (part.numel() == rules::numel_of(src.shape).word()) return reshape_like(part, src.shape);
  return embedded(part, src, [&](Tensor whole) {
    for (int i = 0; i < whole.rank(); ++i) whole = narrow(whole, i, 0, index.size(i));
    return whole;
  });
}

Tensors nonzero_columns(const Tensor& input) {
  return unbind(nonzero(input.rank() ? input : unsqueeze(input, 0)), 1);
}

Tensor identity_matrix(const TensorType& type) {
  const Tensor matrix = zeros_of(type);
  const int64 rows = matrix.size(0), columns = matrix.size(1);
  fill_(matrix.restrided({rows < columns ? rows : columns}, {columns + 1}), true);
  return matrix;
}

}  // namespace tt::ops
