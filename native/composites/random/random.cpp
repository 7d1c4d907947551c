#include "composites/random/random.h"

#include "composites/creation/convert.h"
#include "composites/operators.h"
#include "generated/creation/convert.h"
#include "generated/creation/creation.h"
#include "generated/pointwise/bitwise.h"
#include "generated/pointwise/compare.h"
#include "generated/random/random.h"
#include "generated/reduce/reduce.h"
#include "generated/reduce/scan.h"
#include "generated/shape/view.h"
#include "generated/sort/sort.h"

namespace tt::ops {
namespace {

// Whether every element is true. A meta tensor has no data, and passes.
bool holds(const Tensor& conditions) {
  return conditions.device() == Device::Meta || *to_cpu(all(conditions)).data<bool>();
}

}  // namespace

Tensor random_order(const TensorType& type, Generator* generator) {
  if (type.device.value() == Device::Meta) return constant(type, 0);
  return converted(shuffled_indices(type.shape[0].size.value(), generator), type);
}

Tensor normal_draws(const Operand& mean, const Operand& deviation, const TensorType& type,
                    Generator* generator) {
  const Tensor like = Tensor::with_type(type);
  return normal_for_each(as_tensor_like(mean, like), as_tensor_like(deviation, like), generator);
}

Tensor categories_drawn(const Tensor& input, int64 count, bool replacement, Generator* generator) {
  const Tensor given = to(input, DType::Float64);
  const Tensor largest = amax(given, Ints{-1}, true);
  require(holds(logical_and(ge(amin(given, Ints{-1}, true), 0), isfinite(largest))),
          ErrorKind::Value, "the weights must be finite, and none negative");
  require(holds(gt(largest, 0)), ErrorKind::Value, "the weights of a row are all zero");
  const Tensor weights = given / largest;
  if (replacement || count == 1) {
    Ints sizes = input.sizes();
    sizes[input.rank() - 1] = count;
    const Tensor totals = cumsum(weights, -1);
    const Tensor shares = uniform_(new_empty(weights, sizes), 0, 1, generator);
    return searchsorted(totals, shares * narrow(totals, -1, -1, 1), false, true);
  }
  // Sampling without replacement: the largest of weight / Exponential(1) come in the order of
  // successive weighted draws.
  const Results first = topk(weights / exponential_(empty_like(weights), 1, generator), count);
  require(holds(gt(first[0], 0)), ErrorKind::Value, "cannot draw ", count,
          " without replacement: fewer weights than that are above zero");
  return first[1];
}

Results refuse_gamma_curvature() {
  fail(ErrorKind::NotImplemented, "standard_gamma has no second derivative");
}

}  // namespace tt::ops
