#pragma once

#include "core/value.h"

namespace tt::ops {

using MaybeDims = std::optional<Ints>;

// A reduction's result or gradient with the reduced dims back at size 1, so that it broadcasts.
Tensor unreduced(const Tensor& reduction, const Shape& input, const MaybeDims& dims);
// Half-precision tensors as float32, and others as they are.
Tensor widened(const Tensor& input);

Tensor mean_without_nan(const Tensor& input, const MaybeDims& dims, bool keepdim);
Tensor any_logsumexp(const Tensor& input, const Ints& dims, bool keepdim);
Tensor index_of_extreme(const Tensor& input, std::optional<int64> dim, bool keepdim, bool largest);
// The gradient of choosing `chosen` from `input`.
Tensor shared_among_ties(const Tensor& grad, const Tensor& input, const Tensor& chosen,
                         const MaybeDims& dims);

}  // namespace tt::ops
