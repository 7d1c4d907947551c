#include "composites/gradients.h"

#include "autograd/autograd_meta.h"
#include "core/overlap.h"
#include "generated/creation/convert.h"

namespace tt::ops {

Tensor reused(const Tensor& grad) {
  return !autograd::grad_enabled() && is_private(grad) ? grad : clone(grad);
}

Results refuse_gradient(const char* operation) {
  fail(ErrorKind::Gradient, operation,
       "() has no derivative\n  detach() its input to treat the result as a constant");
}

}  // namespace tt::ops
