#include "composites/linalg/matrix_functions.h"

#include "composites/operators.h"
#include "composites/reduce/reduce.h"
#include "generated/creation/convert.h"
#include "generated/linalg/matrix_functions.h"
#include "generated/pointwise/complex_parts.h"
#include "generated/reduce/moments.h"
#include "generated/reduce/reduce.h"

namespace tt::ops {

Tensor vector_or_matrix_norm(const Tensor& a, double order, const Ints& dims, bool keepdim) {
  if (dims.size() == 2) return matrix_norm_of_order(a, order, dims, keepdim);
  return norm(a, order, dims, keepdim);
}

Tensor conjugate_dot(const Tensor& x, const Tensor& y, int64 dim) {
  return to(sum(conj_physical(widened(x)) * widened(y), Ints{dim}), x.dtype());
}

}  // namespace tt::ops
