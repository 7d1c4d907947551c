#include "kernels/cpu/pointwise/piecewise.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace tt::cpu {
namespace {

constexpr double kMostError = 2e-10;

// By Estrin's scheme, whose steps wait less on each other than Horner's.
TT_INLINE double polynomial_at(const double (&c)[8], double t) {
  const double square = t * t;
  const double low = (c[0] + c[1] * t) + (c[2] + c[3] * t) * square;
  const double high = (c[4] + c[5] * t) + (c[6] + c[7] * t) * square;
  return low + high * (square * square);
}

}  // namespace

PiecewisePolynomial::PiecewisePolynomial(std::function<double(double)> function)
    : function_(std::move(function)) {
  for (uint32 sign : {0, 1}) {
    const auto edge = [&](uint32 piece) {
      return bit_cast<float>(sign << 31 | (kFirstPiece + piece) << kPlaceBits);
    };
    for (int piece = 0; piece < kPieces; ++piece) {
      fit(terms_[sign][piece], edge(piece), edge(piece + 1));
    }
  }
}

// Interpolates at Chebyshev's nodes, by Newton's divided differences.
void PiecewisePolynomial::fit(double (&terms)[kTerms], double start, double end) const {
  const auto value_at = [&](double t) { return function_(start + (end - start) * (t + 1) / 2); };
  static const std::array<double, kTerms> nodes = [] {
    std::array<double, kTerms> found;
    for (int i = 0; i < kTerms; ++i) found[i] = std::cos(std::numbers::pi * (i + 0.5) / kTerms);
    return found;
  }();
  std::transform(nodes.begin(), nodes.end(), terms, value_at);
  // The error is largest at the ends and between the nodes.
  const double exact[] = {value_at(-1), value_at(0), value_at(1)};
  const double least = std::min({std::abs(exact[0]), std::abs(exact[1]), std::abs(exact[2])});
  bool serves = std::all_of(terms, terms + kTerms, [&](double y) { return y * exact[0] > 0; }) &&
                exact[0] * exact[2] > 0;
  for (int order = 1; order < kTerms; ++order) {
    for (int i = kTerms - 1; i >= order; --i) {
      terms[i] = (terms[i] - terms[i - 1]) / (nodes[i] - nodes[i - order]);
    }
  }
  for (int node = kTerms - 2; node >= 0; --node) {
    for (int i = node; i < kTerms - 1; ++i) terms[i] -= nodes[node] * terms[i + 1];
  }
  for (int i = 0; i < 3; ++i) {
    serves &= std::abs(polynomial_at(terms, i - 1) - exact[i]) <= kMostError * least;
  }
  if (!serves) terms[0] = NAN;
}

void PiecewisePolynomial::evaluate(float* results, const float* x, int64 count) const {
  for (int64 i = 0; i < count; ++i) {
    const uint32 bits = bit_cast<uint32>(x[i]);
    const uint32 piece = ((bits & 0x7fffffffu) >> kPlaceBits) - kFirstPiece;
    const double t = int32(bits % (1 << kPlaceBits)) * (2.0 / (1 << kPlaceBits)) - 1;
    const double value = piece < kPieces ? polynomial_at(terms_[bits >> 31][piece], t) : NAN;
    results[i] = float(value == value ? value : function_(x[i]));
  }
}

}  // namespace tt::cpu
