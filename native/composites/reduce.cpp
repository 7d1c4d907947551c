#include "composites/reduce.h"

#include "composites/view.h"
#include "rules/reduce.h"

namespace tt::ops {

Tensor unreduced(const Tensor& reduction, const Shape& input, const std::optional<Ints>& dims) {
  if (reduction.rank() == 0 || reduction.rank() == input.size()) return reduction;
  return reshape_like(reduction, rules::reduced(input, dims, true));
}

}  // namespace tt::ops
