#include "composites/gemm/matmul.h"

#include "composites/shape/view.h"
#include "generated/creation/convert.h"
#include "generated/gemm/matmul.h"
#include "generated/pointwise/complex_parts.h"
#include "generated/shape/reshape.h"
#include "generated/shape/view.h"

namespace tt::ops {
namespace {

// The gradient as a matrix, with a dim of size 1 for each operand that is a vector.
Tensor as_matrix(Tensor grad, int input_rank, int other_rank) {
  if (other_rank == 1) grad = unsqueeze(grad, -1);
  return input_rank == 1 ? unsqueeze(grad, -2) : grad;
}

Tensor adjoint_of(const Tensor& operand, int64 vector_dim) {
  return mT(conj_physical(operand.rank() == 1 ? unsqueeze(operand, vector_dim) : operand));
}

// Merges the batch dims in `summed`, which count from the end, into the dim to be contracted.
Tensor with_batch_in_depth(const Tensor& matrices, const Ints& summed, bool on_left) {
  Ints order, sizes, deep;
  int64 depth = matrices.size(on_left ? -1 : -2);
  for (int64 dim = -matrices.rank(); dim < -2; ++dim) {
    (summed.contains(dim) ? deep : order).push_back(dim);
    summed.contains(dim) ? void(depth *= matrices.size(dim)) : sizes.push_back(matrices.size(dim));
  }
  if (on_left) order.push_back(-2);
  order.append(deep.begin(), deep.end());
  if (!on_left) order.push_back(-2);
  order.push_back(-1);
  sizes.push_back(on_left ? matrices.size(-2) : depth);
  sizes.push_back(on_left ? depth : matrices.size(-1));
  return reshape_like(permute(matrices, order), shape_of(sizes));
}

// left @ right, summed over the batch dims along which `target` is broadcast. One product does
// that, with no result per item.
Tensor product_summed_to(const Tensor& left, const Tensor& right, const Shape& target) {
  Ints summed;
  for (int from_end = 3; from_end <= left.rank() && from_end <= right.rank(); ++from_end) {
    const bool broadcast = from_end > target.size() || target[target.size() - from_end].size.is(1);
    if (broadcast && left.size(-from_end) != 1) summed.push_back(-from_end);
  }
  const Tensor product = summed.empty() ? matmul(left, right)
                                        : matmul(with_batch_in_depth(left, summed, true),
                                                 with_batch_in_depth(right, summed, false));
  return same_sizes(product.shape(), target) ? product : reshape_like(product, target);
}

}  // namespace

Tensor matmul_input_gradient(const Tensor& grad, const Shape& input, const Tensor& other) {
  return product_summed_to(as_matrix(grad, input.size(), other.rank()), adjoint_of(other, -1),
                           input);
}

Tensor matmul_other_gradient(const Tensor& grad, const Tensor& input, const Shape& other) {
  return product_summed_to(adjoint_of(input, 0), as_matrix(grad, input.rank(), other.size()),
                           other);
}

Tensor linear_input_gradient(const Tensor& grad, const Shape& input, const Tensor& weight) {
  if (weight.rank() == 1) return matmul_input_gradient(grad, input, weight);
  return matmul(grad, conj_physical(weight));
}

Tensor linear_weight_gradient(const Tensor& grad, const Tensor& input, const Shape& weight) {
  const Tensor rows = conj_physical(input.rank() == 1 ? unsqueeze(input, 0) : input);
  return product_summed_to(mT(as_matrix(grad, input.rank(), weight.size())), rows, weight);
}

Tensor add_product(const Tensor& input, const Tensor& left, const Tensor& right, const Scalar& beta,
                   const Scalar& alpha) {
  if (beta.is(1) && alpha.is(1)) return matmul_add(left, right, input);
  // 16-bit floats are widened first, so that the result is rounded only once.
  const auto wide = [](const Tensor& tensor) { return to(tensor, computed_dtype(tensor.dtype())); };
  return to(scaled_sum(wide(input), matmul(wide(left), wide(right)), 1, beta, alpha),
            input.dtype());
}

Tensor add_products(const Tensor& input, const Tensor& left, const Tensor& right,
                    const Scalar& beta, const Scalar& alpha) {
  return add_product(input, with_batch_in_depth(left, {-3}, true),
                     with_batch_in_depth(right, {-3}, false), beta, alpha);
}

}  // namespace tt::ops
