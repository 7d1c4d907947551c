#include "composites/matmul.h"

#include "generated/arithmetic.h"
#include "generated/matmul.h"
#include "generated/reshape.h"
#include "generated/view.h"

namespace tt::ops {
namespace {

// The gradient as a matrix, with a dim of size 1 for each operand that is a vector.
Tensor as_matrix(Tensor grad, int input_rank, int other_rank) {
  if (other_rank == 1) grad = unsqueeze(grad, -1);
  return input_rank == 1 ? unsqueeze(grad, -2) : grad;
}

Tensor adjoint_of(const Tensor& operand, int64 vector_dim) {
  const Tensor matrix = operand.rank() == 1 ? unsqueeze(operand, vector_dim) : operand;
  return mT(matrix);
}

}  // namespace

Tensor matmul_input_gradient(const Tensor& grad, const Shape& input, const Tensor& other) {
  return matmul(as_matrix(grad, input.size(), other.rank()), adjoint_of(other, -1));
}

Tensor matmul_other_gradient(const Tensor& grad, const Tensor& input, const Shape& other) {
  Tensor rows = input, matrix = as_matrix(grad, input.rank(), other.size());
  // One product sums over the batch, with no gradient per item.
  if (other.size() <= 2 && input.rank() > 2) {
    rows = flatten(rows, 0, -2);
    matrix = flatten(matrix, 0, -2);
  }
  const Tensor product = matmul(adjoint_of(rows, 0), matrix);
  return other.size() == 1 ? select(product, -1, 0) : product;
}

}  // namespace tt::ops
