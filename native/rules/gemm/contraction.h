// Products that keep or sum over any dims.
#pragma once

#include "rules/broadcast.h"

namespace tt::rules {

// The first half of `pairs` holds dims of `a`, and the second their partners in `b`.
Shape tensordot_shape(const Shape& a, const Shape& b, const Ints& pairs);
// The pairs that match the last `count` dims of `a` with the first of `b`.
Ints last_with_first(const Shape& a, const Shape& b, int64 count);
Shape inner_shape(const Shape& input, const Shape& other);
Shape outer_shape(const Shape& input, const char* input_name, const Shape& other,
                  const char* other_name);
Shape kronecker_shape(const Shape& input, const Shape& other);

// With no `dim`, the first of size 3.
int64 cross_dim(const Shape& input, const std::optional<int64>& dim);
Shape cross_shape(const Shape& input, const Shape& other, const std::optional<int64>& dim);

Shape distances_shape(const Shape& x1, const Shape& x2);
void require_norm_order(double p);

}  // namespace tt::rules
