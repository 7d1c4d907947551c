#pragma once

#include "core/scalar.h"
#include "rules/axes.h"

namespace tt::rules {

Shape halved(const Shape& input, int64 dim);
// `weight` has one slope, or one for each channel.
Shape with_channel_slopes(const Shape& input, const Shape& weight);
// The channels come before `spatial` dims, and after at most one.
Shape with_channels_before(const Shape& input, int spatial);
void require_shrinkage(double lambd, DTypes dtype);
void require_ordered(const Scalar& low, const Scalar& high);

}  // namespace tt::rules
