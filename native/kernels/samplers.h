// What the samplers of every device share: each distribution's parameters, and its stream.
#pragma once

#include <optional>

#include "core/dtype.h"
#include "core/generator.h"
#include "kernels/formulas/random/rejection.h"

namespace tt {

using math::Distribution;
using math::ElementLaw;

math::RandomStream next_stream(Generator& generator);

// The dtype that the formulas work in, to fill a tensor of `dtype`: float32, float64 or int64.
// Each part of a complex element is drawn as an element of its own.
DType drawn_dtype(const Distribution& distribution, DType dtype);
double smallest_normal(DType dtype);
// The error for parameters that `are_valid_parameters` turns down.
[[noreturn]] void refuse_parameters(ElementLaw law, double a, double b);

Distribution uniform_between(double low, double high, DType dtype);
Distribution normal_with(double mean, double deviation, DType dtype);
Distribution log_normal_with(double mean, double deviation);
Distribution exponential_with(double rate);
Distribution cauchy_with(double median, double sigma);
Distribution geometric_with(double chance);
// `value` with that probability, and otherwise zero.
Distribution bernoulli_with(double chance, double value = 1);
// With no `high`, up to and including the largest integer that the dtype counts to.
Distribution integers_between(int64 low, std::optional<int64> high, DType dtype);

}  // namespace tt
