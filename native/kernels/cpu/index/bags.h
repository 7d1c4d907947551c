// Bag `b` holds the rows `rows[bounds[b]:bounds[b + 1]]` of a table. Both vectors are int64.
#pragma once

#include "core/tensor.h"

namespace tt::cpu {

// For each bag and column, the first of its rows that has the largest element or NaN; 0 for a bag
// that is empty.
void rows_of_maxima(const Tensor& result, const Tensor& table, const Tensor& rows,
                    const Tensor& bounds);

}  // namespace tt::cpu
