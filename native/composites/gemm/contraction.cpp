#include "composites/gemm/contraction.h"

#include "composites/operators.h"
#include "composites/shape/view.h"
#include "generated/creation/convert.h"
#include "generated/gemm/contraction.h"
#include "generated/shape/view.h"

namespace tt::ops {

Tensor kronecker_product(const Tensor& input, const Tensor& other, const Shape& result) {
  // Each dim of `input` is followed by that of `other`. Those of size 1 are left out, so that the
  // rank stays within its limit.
  Shape left, right;
  for (int from_end = result.size(); from_end > 0; --from_end) {
    for (const Tensor* factor : {&input, &other}) {
      const int64 size = from_end <= factor->rank() ? factor->size(-from_end) : 1;
      if (size == 1) continue;
      left.push_back(factor == &input ? size : 1);
      right.push_back(factor == &input ? 1 : size);
    }
  }
  return reshape_like(reshape_like(input, left) * reshape_like(other, right), result);
}

Tensor cross_product(const Tensor& input, const Tensor& other, int64 dim,
                     const TensorType& result) {
  const Tensor product = Tensor::empty(result.shape, input.dtype(), input.device());
  for (int i = 0; i < 3; ++i) {
    const int j = (i + 1) % 3, k = (i + 2) % 3;
    copy_(select(product, dim, i),
          difference_of_products(select(input, dim, j), select(other, dim, k),
                                 select(input, dim, k), select(other, dim, j)));
  }
  return product;
}

}  // namespace tt::ops
