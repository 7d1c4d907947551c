// Distributions with parameters for each element, most of which take an unknown number of tries.
#pragma once

#include "kernels/formulas/random/distributions.h"

namespace tt::math {

enum class ElementLaw { Bernoulli, Poisson, Binomial, Normal, Gamma, LogGamma };

// The random bits of one element. Its tries are counted in the top of the call's number.
struct ElementStream {
  TT_INLINE RandomBlock next() {
    return philox({stream.seed, stream.call + (tries++ << 48)}, index);
  }
  TT_INLINE DrawnPair<double> uniforms() {
    const RandomBlock block = next();
    return {open_unit_interval<double>(block.first_half()),
            open_unit_interval<double>(block.second_half())};
  }
  TT_INLINE double normal() {
    const RandomBlock block = next();
    return standard_normals<double>(block.first_half(), block.second_half()).first;
  }

  RandomStream stream;
  uint64 index;
  uint64 tries = 0;
};

// log(k!) less Stirling's approximation of it, for k >= 1.
TT_INLINE double stirling_error(double k) {
  if (k >= 16) return polynomial(1 / (k * k), 1. / 12, -1. / 360, 1. / 1260, -1. / 1680) / k;
  double factorial = 1;
  for (double i = 2; i <= k; ++i) factorial *= i;
  return log(factorial / sqrt(2 * kPi * k)) - k * log(k) + k;
}

// In a form that does not cancel when the mean is large.
TT_OUTLINE double log_poisson_mass(double k, double mean) {
  if (k == 0) return -mean;
  return (k - mean) - k * log1p((k - mean) / mean) - 0.5 * log(2 * kPi * k) - stirling_error(k);
}

// Counts with a smaller mean are drawn by inversion.
inline constexpr double kLeastRejectedMean = 10;

// Walks up from zero. Each mass is the one before times `(rise - fall * k) / (k + 1)`.
TT_INLINE double invert_masses(double u, double mass, double rise, double fall) {
  double k = 0;
  for (; u > mass; ++k) {
    u -= mass;
    mass *= (rise - fall * k) / (k + 1);
    if (mass <= 0x1p-70) break;
  }
  return k;
}

// Large means follow Hoermann, "The transformed rejection method for generating Poisson random
// variables".
TT_OUTLINE double draw_poisson(ElementStream& bits, double mean) {
  if (mean < kLeastRejectedMean) return invert_masses(bits.uniforms().first, exp(-mean), mean, 0);
  if (isinf(mean)) return mean;
  const double b = 0.931 + 2.53 * sqrt(mean), a = -0.059 + 0.02483 * b;
  for (;;) {
    const auto [first, v] = bits.uniforms();
    const double u = first - 0.5, edge = 0.5 - abs(u);
    const double k = floor((2 * a / edge + b) * u + mean + 0.43);
    if (edge >= 0.07 && v <= 0.9277 - 3.6224 / (b - 2)) return k;
    if (!(k >= 0) || (edge < 0.013 && v > edge)) continue;
    const double hat = (1.1239 + 1.1328 / (b - 3.4)) / (a / (edge * edge) + b);
    if (log(v * hat) <= log_poisson_mass(k, mean)) return k;
  }
}

// For p up to a half. Large means follow Hoermann, "The generation of binomial random variates".
TT_OUTLINE double draw_rare_binomial(ElementStream& bits, double n, double p) {
  const double q = 1 - p, mean = n * p;
  if (mean < kLeastRejectedMean)
    return invert_masses(bits.uniforms().first, exp(n * log1p(-p)), mean / q, p / q);
  const double spread = sqrt(mean * q), mode = floor((n + 1) * p);
  const double b = 1.15 + 2.53 * spread, a = -0.0873 + 0.0248 * b + 0.01 * p;
  for (;;) {
    const auto [first, v] = bits.uniforms();
    const double u = first - 0.5, edge = 0.5 - abs(u);
    const double k = floor((2 * a / edge + b) * u + mean + 0.5);
    if (!(k >= 0 && k <= n)) continue;
    if (edge >= 0.07 && v <= 0.92 - 4.2 / b) return k;
    const double hat = (2.83 + 5.1 / b) * spread / (a / (edge * edge) + b);
    // Successes and failures are two Poisson counts, given their sum.
    const double ratio = log_poisson_mass(k, mean) + log_poisson_mass(n - k, n * q) -
                         log_poisson_mass(mode, mean) - log_poisson_mass(n - mode, n * q);
    if (log(v * hat) <= ratio) return k;
  }
}

// For alpha >= 1, by Marsaglia and Tsang, "A simple method for generating gamma variables".
TT_OUTLINE double draw_large_gamma(ElementStream& bits, double alpha) {
  if (isinf(alpha)) return alpha;
  const double d = alpha - 1. / 3, c = 1 / (3 * sqrt(d));
  for (;;) {
    const double x = bits.normal();
    const double root = 1 + c * x, v = root * root * root, u = bits.uniforms().first;
    if (root <= 0) continue;
    if (u < 1 - 0.0331 * (x * x) * (x * x) || log(u) < x * x / 2 + d * (1 - v + log(v))) {
      return d * v;
    }
  }
}

// The logarithm, since a small alpha gives draws that underflow.
TT_INLINE double draw_log_gamma(ElementStream& bits, double alpha) {
  const double shrink = alpha < 1 ? log(bits.uniforms().first) / alpha : 0;
  return log(draw_large_gamma(bits, alpha < 1 ? alpha + 1 : alpha)) + shrink;
}

// Binomial takes a count and a chance, Normal a mean and a deviation, and the others `a` alone.
TT_INLINE bool are_valid_parameters(ElementLaw law, double a, double b) {
  if (law == ElementLaw::Bernoulli) return a >= 0 && a <= 1;
  if (law == ElementLaw::Poisson) return a >= 0;
  if (law == ElementLaw::Binomial)
    return a >= 0 && a <= 0x1p53 && a == floor(a) && b >= 0 && b <= 1;
  return law == ElementLaw::Normal ? b >= 0 : a > 0;
}

// A gamma draw is at least `smallest`, so that it stays positive in the result's dtype.
TT_INLINE double draw_element(ElementLaw law, ElementStream bits, double a, double b,
                              double smallest) {
  switch (law) {
    case ElementLaw::Bernoulli:
      return bits.uniforms().first < a;
    case ElementLaw::Poisson:
      return draw_poisson(bits, a);
    case ElementLaw::Binomial:
      return b <= 0.5 ? draw_rare_binomial(bits, a, b) : a - draw_rare_binomial(bits, a, 1 - b);
    case ElementLaw::Normal:
      return a + b * bits.normal();
    case ElementLaw::Gamma:
      return at_least(a < 1 ? exp(draw_log_gamma(bits, a)) : draw_large_gamma(bits, a), smallest);
    default:
      return draw_log_gamma(bits, a);
  }
}

}  // namespace tt::math
