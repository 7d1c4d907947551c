#include "kernels/samplers.h"

#include <cmath>

#include "core/error.h"
#include "core/precision.h"

namespace tt {
namespace {

using math::Law;

// The largest number below `bound` that has only `digits` significant bits.
double largest_below(double bound, int digits, double smallest_step) {
  const double below = std::nextafter(bound, -HUGE_VAL);
  const double step = std::fmax(std::ldexp(1.0, std::ilogb(below) + 1 - digits), smallest_step);
  return std::floor(below / step) * step;
}

}  // namespace

math::RandomStream next_stream(Generator& generator) { return {generator.seed, generator.take(1)}; }

DType drawn_dtype(const Distribution& distribution, DType dtype) {
  if (distribution.law == Law::Integer) return DType::Int64;
  const bool counts = distribution.law == Law::Geometric && kInteger.may_be(dtype);
  const bool wide = dtype == DType::Float64 || dtype == DType::Complex128;
  return counts || wide ? DType::Float64 : DType::Float32;
}

double smallest_normal(DType dtype) {
  return dtype == DType::Float16 ? 0x1p-14 : digits_of(dtype) == 53 ? 0x1p-1022 : 0x1p-126;
}

void refuse_parameters(ElementLaw law, double a, double b) {
  require(law != ElementLaw::Bernoulli, ErrorKind::Value,
          "a probability must be between 0 and 1, not ", a);
  require(law != ElementLaw::Poisson, ErrorKind::Value, "a rate must be at least 0, not ", a);
  require(law != ElementLaw::Normal, ErrorKind::Value, "a deviation must be at least 0, not ", b);
  require(law == ElementLaw::Binomial, ErrorKind::Value, "a concentration must be positive, not ",
          a);
  fail(ErrorKind::Value,
       "a count must be a whole number from 0 to 2**53, and its probability between 0 and 1, but "
       "they are ",
       a, " and ", b);
}

Distribution uniform_between(double low, double high, DType dtype) {
  const int digits = digits_of(dtype);
  const double step = std::ldexp(smallest_normal(dtype), 1 - digits);
  const double largest = std::fmax(low, largest_below(high, digits, step));
  return {Law::Uniform, low, high - low, largest, digits};
}

Distribution normal_with(double mean, double deviation, DType dtype) {
  return {Law::Normal, mean, kComplex.may_be(dtype) ? deviation / math::kSqrt2 : deviation};
}

Distribution log_normal_with(double mean, double deviation) {
  return {Law::LogNormal, mean, deviation};
}

Distribution exponential_with(double rate) { return {Law::Exponential, 0, 1 / rate}; }
Distribution cauchy_with(double median, double sigma) { return {Law::Cauchy, median, sigma}; }
Distribution geometric_with(double chance) { return {Law::Geometric, 0, -1 / std::log1p(-chance)}; }
Distribution bernoulli_with(double chance, double value) {
  return {Law::Bernoulli, 0, value, chance};
}

Distribution integers_between(int64 low, std::optional<int64> high, DType dtype) {
  const uint64 end = high ? uint64(*high) : uint64(counts_to(dtype)) + 1;
  return {.law = Law::Integer, .lowest = low, .span = end - uint64(low)};
}

}  // namespace tt
