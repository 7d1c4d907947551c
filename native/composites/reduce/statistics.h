#pragma once

#include "dispatch/operation.h"

namespace tt::ops {

Tensor occurrences(const Tensor& input, const Tensor& weights, int64 least_length);
// Over the input's own range if none is given. A range of no width grows by `margin` each way.
Tensor even_edges(const Tensor& input, int64 bins, const std::optional<Floats>& range,
                  double margin);
Tensor even_bin_counts(const Tensor& input, int64 bins, double low, double high);
Results histogram_between(const Tensor& input, const Tensor& edges, const Tensor& weight,
                          bool density);

}  // namespace tt::ops
