// From the positions that kernels find to the values that users want.
#pragma once

#include "core/value.h"

namespace tt::ops {

// The values, and the positions. Without `keepdim`, `dim` has size 1 and is dropped.
Results values_at(const Tensor& input, const Tensor& positions, int64 dim, bool keepdim);
Tensor sorted_along_first(const Tensor& input);
Tensor middle_value(const Tensor& input, bool skip_nan);
Tensor insertion_points(const Tensor& sorted, const Operand& values, bool right,
                        const Tensor& sorter, bool as_int32);
// Unless `everywhere`, only neighbours are merged.
Results distinct_values(const Tensor& input, std::optional<int64> dim, bool everywhere,
                        bool with_inverse, bool with_counts);

}  // namespace tt::ops
