#pragma once

#include "dispatch/operation.h"

namespace tt::ops {

Tensor covariance(const Tensor& input, int64 correction, const Tensor& frequencies,
                  const Tensor& importances);
Tensor correlation(const Tensor& input);

Tensor quantiles_of(const Tensor& input, const Tensor& q, std::optional<int64> dim, bool keepdim,
                    const std::string& interpolation, bool skip_nan);

Tensor occurrences(const Tensor& input, const Tensor& weights, int64 least_length);
// Over the input's own range if none is given. A range of no width grows by `margin` each way.
Tensor even_edges(const Tensor& input, int64 bins, const std::optional<Floats>& range,
                  double margin);
Tensor even_bin_counts(const Tensor& input, int64 bins, double low, double high);
Results histogram_between(const Tensor& input, const Tensor& edges, const Tensor& weight,
                          bool density);

}  // namespace tt::ops
