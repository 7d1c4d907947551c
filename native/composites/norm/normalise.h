// `weight` and `bias` are optional. Gradients take their quickest form, unless they are themselves
// to be differentiated.
#pragma once

#include "core/value.h"

namespace tt::ops {

Tensor normalised_last_dims(const Tensor& input, int count, const Tensor& weight,
                            const Tensor& bias, std::optional<double> eps, bool centered);
Results normalise_rows_gradients(const Tensor& grad, const Tensor& input, const Tensor& weight,
                                 double eps, bool centered);

struct Moments {
  Tensor deviation, mean;
};
// Over any dims, with parameters that broadcast. Gives the output, the deviation and the mean.
Results standardised_with_moments(const Tensor& input, const Tensor& weight, const Tensor& bias,
                                  const Ints& dims, double eps);
Results standardise_gradients(const Tensor& grad, const Tensor& input, const Tensor& weight,
                              const Shape& bias, Moments saved, const Ints& dims, double eps);

struct RunningMoments {
  const Tensor &mean, &variance;
  double momentum;
};
enum class Statistics { Running, OfBatch, OfInstance };
Tensor normalised_channels(const Tensor& input, const Tensor& weight, const Tensor& bias,
                           const RunningMoments& running, double eps, Statistics source);
Tensor normalised_groups(const Tensor& input, int64 groups, const Tensor& weight,
                         const Tensor& bias, double eps);

}  // namespace tt::ops
