// The slow way to norms and variances, for the results that a reduction has left NaN because a sum
// of powers was out of range. Each is found again in double, from elements scaled to about 1.
#pragma once

#include "core/tensor.h"

namespace tt::cpu {

// Replaces the means that are not finite, in case only their sums were not.
void redo_means(const Tensor& result, const Tensor& input, const Ints& dims, double count);
// `order` is finite and not zero.
void redo_norms(const Tensor& result, const Tensor& input, const Ints& dims, double order);
void redo_moments(const Tensor& variance, const Tensor& mean, const Tensor& input, const Ints& dims,
                  double divisor, bool root);

}  // namespace tt::cpu
