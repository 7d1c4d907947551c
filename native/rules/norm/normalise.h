// A normalised tensor has its input's shape. These check the parameters, and take in their names.
#pragma once

#include "rules/broadcast.h"

namespace tt::rules {

Shape layer_normalised(const Shape& input, const Sizes& sizes, const Shape* weight,
                       const Shape* bias);
Shape channel_normalised(const Shape& input, const Shape* weight, const Shape* bias,
                         const Shape* running_mean, const Shape* running_var);
// A parameter, if one is `given`, has the input's dtype. With 16-bit input it may be float32.
DTypes normalised_dtype(DTypes input, const Shape* given, const TensorType& parameter);
// `own` says that the statistics come from the input: from the whole batch, or from each sample.
void require_statistics(const Shape& input, const Shape* running_mean, const Shape* running_var,
                        bool own, bool across_batch, double eps);
void require_groups(const Shape& input, Size groups);

}  // namespace tt::rules
