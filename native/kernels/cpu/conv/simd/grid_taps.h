// Which pixels a block of a grid's points reads (their taps), and with what weights.
#pragma once

#include "kernels/cpu/conv/grid_microkernel.h"
#include "kernels/cpu/simd/registers.h"
#include "kernels/formulas/basic.h"

namespace tt::cpu::TT_ISA::grid {

using namespace registers;

inline constexpr int kBlock = 64;
inline constexpr int kMostTaps = 16;

// Each tap's weight, as a polynomial in the point's distance from the pixel before it. Those of a
// mode with n taps start at row n - 1.
inline constexpr double kPolynomials[7][4] = {
    {1},      // nearest
    {1, -1},  // linear
    {0, 1},
    {0, -0.75, 1.5, -0.75},  // Keys' cubic, with a = -0.75
    {1, 0, -2.25, 1.25},
    {0, 0.75, 1.5, -1.25},
    {0, 0, -0.75, 0.75},
};

template <class T>
struct Taps {
  int count;
  // A tap outside the image has the pixel `elsewhere` that `find_taps` was given, and no bits here.
  alignas(64) math::SignedBits<T> inside[kMostTaps][kBlock];
  alignas(64) int32 pixels[kMostTaps][kBlock];
  alignas(64) T weights[kMostTaps][kBlock];
};

// An int32 for each lane of a `Vector<T>`.
template <class T>
struct PixelVector {
  typedef int32 Type __attribute__((vector_size(kLanes<T> * sizeof(int32)), may_alias));
};
template <class T>
using Pixels = typename PixelVector<T>::Type;

// Ties go to the even neighbour.
template <class T>
TT_INLINE Vector<T> nearest(Vector<T> x) {
  constexpr T kWhole = 1 / math::kEpsilon<T>;  // no larger number has a fraction
  const Vector<T> shift = x < 0 ? splat(-kWhole) : splat(kWhole);
  return (x < kWhole) & (x > -kWhole) ? x + shift - shift : x;
}

template <class T>
TT_INLINE Vector<T> rounded_down(Vector<T> x) {
  const Vector<T> whole = nearest<T>(x);
  return whole > x ? whole - 1 : whole;
}

// One axis of the image, for interpolation that is differentiated `order` times along it.
template <class T, int kTaps>
class Axis {
 public:
  void set(const GridPiece<T>& piece, int axis, int64 order) {
    const T size = T(piece.sizes[axis]);
    padding_ = piece.padding, order_ = order;
    last_pixel_ = piece.sizes[axis] - 1, last_ = size - 1;
    low_ = piece.align_corners ? 0 : T(-0.5);
    span_ = piece.align_corners ? last_ : size;
    for (int tap = 0; tap < kTaps; ++tap) {
      T* own = polynomials_[tap];
      for (int i = 0; i < kTaps; ++i) own[i] = T(kPolynomials[kTaps - 1 + tap][i]);
      for (int64 k = 0; k < order; ++k) {
        for (int i = 1; i <= kTaps; ++i) own[i - 1] = i < kTaps ? i * own[i] : 0;
      }
    }
  }

  // A pixel outside the image is -1.
  TT_INLINE void locate(Vector<T> coordinate, Pixels<T> (&pixels)[kTaps],
                        Vector<T> (&weights)[kTaps]) const {
    Vector<T> rate = splat(span_ / 2), place = (coordinate + 1) * rate + low_;
    // Cubic interpolation pads the image, and the others move the point.
    if constexpr (kTaps < 4) pad(place, rate);
    const Vector<T> before = kTaps == 1 ? nearest<T>(place) : rounded_down<T>(place);
    TT_UNROLL for (int tap = 0; tap < kTaps; ++tap) {
      Vector<T> tapped = before + T(tap - (kTaps == 4)), unused = rate;
      if constexpr (kTaps == 4) pad(tapped, unused);
      tapped = (tapped >= 0) & (tapped <= last_) ? tapped : splat(T(-1));
      const Pixels<T> pixel = __builtin_convertvector(tapped, Pixels<T>);
      pixels[tap] = pixel < last_pixel_ ? pixel : last_pixel_;  // `last_` may have been rounded up
      weights[tap] = splat(polynomials_[tap][kTaps - 1]);
      TT_UNROLL for (int i = kTaps - 2; i >= 0; --i) {
        weights[tap] = multiply_add(weights[tap], place - before, splat(polynomials_[tap][i]));
      }
    }
    for (int64 k = 0; k < order_; ++k) {
      TT_UNROLL for (int tap = 0; tap < kTaps; ++tap) weights[tap] *= rate;
    }
  }

 private:
  // Moves a place onto the image, and multiplies `rate` by the derivative of that. NaN becomes 0.
  TT_INLINE void pad(Vector<T>& place, Vector<T>& rate) const {
    if (padding_ == GridPadding::Zeros) return;
    if (padding_ == GridPadding::Reflection) {
      const T period = 2 * span_;
      const auto before = place < low_;
      const Vector<T> distance = before ? low_ - place : place - low_;
      const Vector<T> rest = distance - rounded_down<T>(distance / period) * period;
      const auto returning = rest > period - rest;
      rate = returning ^ before ? -rate : rate;
      place = (returning ? period - rest : rest) + low_;
    }
    rate = (place > 0) & (place < last_) ? rate : Vector<T>{};
    place = place > 0 ? place : Vector<T>{};
    place = place < last_ ? place : splat(last_);
  }

  GridPadding padding_;
  int64 order_;
  int32 last_pixel_;
  T last_, low_, span_;  // the coordinates -1 and 1 are at `low_` and `low_ + span_`
  T polynomials_[kTaps][kTaps];
};

template <class T, int kDims, int kTaps>
[[gnu::noinline]] void find_taps_of(Taps<T>& __restrict taps, const GridPiece<T>& piece,
                                    const T* grid, int count, int derived, int32 elsewhere) {
  constexpr int kAll = kTaps * kTaps * (kDims == 3 ? kTaps : 1), lanes = kLanes<T>;
  alignas(64) T coordinates[kDims][kBlock];
  if (count < kBlock) __builtin_memset(coordinates, 0, sizeof coordinates);
  for (int64 i = 0; i < count; ++i) {
    TT_UNROLL for (int axis = 0; axis < kDims; ++axis) coordinates[axis][i] =
        grid[kDims * i + axis];
  }
  Axis<T, kTaps> axes[kDims];
  for (int i = 0; i < kDims; ++i) axes[i].set(piece, i, piece.orders[i] + (i == derived));
  const int32 strides[3] = {1, piece.sizes[0], piece.sizes[0] * piece.sizes[1]};
  taps.count = kAll;
  for (int at = 0; at < count; at += lanes) {
    Pixels<T> pixels[kDims][kTaps];
    Vector<T> weights[kDims][kTaps];
    TT_UNROLL for (int axis = 0; axis < kDims; ++axis) {
      axes[axis].locate(load(coordinates[axis] + at), pixels[axis], weights[axis]);
    }
    TT_UNROLL for (int tap = 0; tap < kAll; ++tap) {
      Pixels<T> pixel = pixels[0][tap % kTaps], signs = pixel;
      Vector<T> weight = weights[0][tap % kTaps];
      TT_UNROLL for (int axis = 1; axis < kDims; ++axis) {
        const int own = (axis == 1 ? tap / kTaps : tap / kTaps / kTaps) % kTaps;
        pixel += pixels[axis][own] * strides[axis];
        signs |= pixels[axis][own];
        weight *= weights[axis][own];
      }
      *reinterpret_cast<Pixels<T>*>(taps.pixels[tap] + at) = signs < 0 ? elsewhere : pixel;
      store(taps.inside[tap] + at,
            __builtin_convertvector(signs >= 0, Vector<math::SignedBits<T>>));
      store(taps.weights[tap] + at, weight);
    }
  }
}

// For the `count` points from `first` on; the image's centre fills up their last vector. The
// weights are differentiated once more by coordinate `derived`, unless that is -1.
template <class T>
void find_taps(Taps<T>& taps, const GridPiece<T>& piece, int64 first, int count, int derived,
               int32 elsewhere) {
  const bool flat = piece.dims == 2;
  const auto find = piece.taps == 4   ? find_taps_of<T, 2, 4>
                    : piece.taps == 2 ? (flat ? find_taps_of<T, 2, 2> : find_taps_of<T, 3, 2>)
                                      : (flat ? find_taps_of<T, 2, 1> : find_taps_of<T, 3, 1>);
  find(taps, piece, piece.grid + first * piece.dims, count, derived, elsewhere);
}

}  // namespace tt::cpu::TT_ISA::grid
