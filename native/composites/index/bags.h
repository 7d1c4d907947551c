#pragma once

#include "core/value.h"

namespace tt::ops {

// Bag `b` holds the rows `rows[bounds[b]:bounds[b + 1]]` of a table.
struct Bags {
  Tensor rows, bounds;  // int64 vectors
  Tensor weights;       // absent, or one for each of `rows`
};

// Without the entries that are `padding_idx`.
Bags bags_of(const Tensor& input, const Tensor& offsets, bool include_last_offset,
             const Tensor& per_sample_weights, std::optional<int64> padding_idx,
             const Tensor& table);
Tensor reduced_bags(const Bags& bags, const Tensor& table, const std::string& mode,
                    bool scale_grad_by_freq);

}  // namespace tt::ops
