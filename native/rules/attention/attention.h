#pragma once

#include "core/value.h"
#include "rules/broadcast.h"

namespace tt::rules {

// (..., queries, value features)
Shape attended(const Shape& query, const Shape& key, const Shape& value, const Shape* mask,
               bool enable_gqa = false);
// The result's dtype, once the mask is found to suit it.
DTypes attended_dtype(DTypes dtype, DTypes mask);
void require_dropout_rate(double dropout_p);

}  // namespace tt::rules
