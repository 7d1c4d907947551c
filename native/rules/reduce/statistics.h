#pragma once

#include "rules/broadcast.h"

namespace tt::rules {

Shape covariance_shape(const Shape& input);
void require_observation_weights(const Shape& input, const Shape* weights, const char* what);

Shape quantile_shape(const Shape& input, const Shape& q, std::optional<int64> dim, bool keepdim);

void require_bincount(const Shape& input, const Shape* weights, Size least_length);
DTypes weighted_count_dtype(DTypes weights);
Shape bins_shape(Size count);
Shape bins_between(const Shape& edges);

}  // namespace tt::rules
