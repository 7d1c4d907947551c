// A smooth function of a float32 as a table of polynomials, fitted to its values in double.
#pragma once

#include <functional>

#include "core/numbers.h"

namespace tt::cpu {

// Each octave on either side of zero is cut into equal pieces. A piece is used only if it agrees
// with the function to a few thousandths of float32's last place, which rules out those near a
// zero or a pole.
class PiecewisePolynomial {
 public:
  explicit PiecewisePolynomial(std::function<double(double)> function);

  // Where no piece serves, this calls the function.
  void evaluate(float* results, const float* x, int64 count) const;

 private:
  static constexpr int kTerms = 8, kPieceBits = 4, kLowestOctave = -14, kOctaves = 20;
  static constexpr int kPlaceBits = 23 - kPieceBits, kPieces = kOctaves << kPieceBits;
  static constexpr uint32 kFirstPiece = (127 + kLowestOctave) << kPieceBits;

  void fit(double (&terms)[kTerms], double start, double end) const;

  std::function<double(double)> function_;
  // By sign. The variable runs from -1 to 1 across a piece. An unused piece has NaN.
  alignas(64) double terms_[2][kPieces][kTerms];
};

}  // namespace tt::cpu
