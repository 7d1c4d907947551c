// The circular functions and their inverses.
#pragma once

#include "kernels/formulas/pointwise/polynomials.h"

namespace tt::math {

// Whether the `moderate_` functions serve. Larger angles need the C library's long reduction.
template <Floating T>
TT_INLINE bool is_moderate_angle(T x) {
  return !(abs(x) >= by_width<T>(0x1p16, 0x1p20));
}

// An angle as quarter_turns * pi/2 + high + low. Only the count's two lowest bits are meant.
template <class T>
struct Angle {
  Bits<T> quarter_turns;
  T high, low;
};

// The parts of pi/2 have 33 bits, so that their products with n are exact.
TT_INLINE Angle<double> reduce_angle(double x) {
  const double rounded = mul_add(x, 2 / kPi, kRounder<double>), n = rounded - kRounder<double>;
  const double first = mul_add(n, -0x1.921fb544p+0, x);
  const double second_part = n * 0x1.0b4611a6p-34, second = first - second_part;
  const double third_part = n * 0x1.3198a2ep-69, third = second - third_part;
  const double lost = ((first - second) - second_part) + ((second - third) - third_part);
  const double rest = mul_add(n, -0x1.b839a252049c1p-104, lost), high = third + rest;
  return {bits_of(rounded), high, (third - high) + rest};
}

TT_INLINE Angle<float> reduce_angle(float x) {
  const float rounded = mul_add(x, float(2 / kPi), kRounder<float>), n = rounded - kRounder<float>;
  if constexpr (TT_HAS_FMA) {
    const float first = mul_add(n, -0x1.921fb6p+0f, x);
    const float part = n * 0x1.777a5cp-25f, high = first + part;
    const float lost = ((first - high) + part) + mul_add(n, 0x1.777a5cp-25f, -part);
    return {bits_of(rounded), high, mul_add(n, 0x1.ee59dap-50f, lost)};
  } else {
    const double rest = (x - n * 0x1.921fb544p+0) - n * 0x1.0b4611a626331p-34;
    return {bits_of(rounded), float(rest), float(rest - float(rest))};
  }
}

template <Floating T>
TT_INLINE T sine_of(Angle<T> angle) {
  const auto [turns, r, low] = angle;
  const T square = r * r;
  const T sine = r + mul_add(r * square, fitted::sin_tail(square), low);
  const T cosine = mul_add(square, mul_add(square, fitted::cos_tail(square), T(-0.5)), T(1));
  // Chosen by a mask, since the baseline cannot compare 64-bit integers.
  const Bits<T> odd = 0 - (turns & 1);
  const T chosen = bit_cast<T>((bits_of(cosine) & odd) | (bits_of(sine) & ~odd));
  return flip_sign(chosen, turns << (8 * sizeof(T) - 2));
}

template <Floating T>
TT_INLINE T moderate_sin(T x) {
  return flip_sign(sine_of(reduce_angle(abs(x))), bits_of(x));
}

template <Floating T>
TT_INLINE T moderate_cos(T x) {
  Angle<T> angle = reduce_angle(x);
  ++angle.quarter_turns;
  return sine_of(angle);
}

template <Floating T>
TT_INLINE T moderate_tan(T x) {
  const auto [turns, r, low] = reduce_angle(abs(x));
  const T square = r * r;
  const T tail = mul_add(r * square, fitted::tan_tail(square), mul_add(low, square, low));
  const T tangent = r + tail, lost = (r - tangent) + tail, inverse = -1 / tangent;
  const bool odd = flip_sign(T(1), turns << (8 * sizeof(T) - 1)) < 0;
  return flip_sign(odd ? mul_add(inverse * lost, inverse, inverse) : tangent, bits_of(x));
}

template <Floating T>
TT_INLINE T sin(T x) {
  return is_moderate_angle(x) ? moderate_sin(x) : T(TT_LIBM(sin)(double(x)));
}

template <Floating T>
TT_INLINE T cos(T x) {
  return is_moderate_angle(x) ? moderate_cos(x) : T(TT_LIBM(cos)(double(x)));
}

template <Floating T>
TT_INLINE T tan(T x) {
  return is_moderate_angle(x) ? moderate_tan(x) : T(TT_LIBM(tan)(double(x)));
}

// eighths * pi/4 + head + tail, for up to four eighths of a turn.
template <Floating T>
TT_INLINE T add_eighth_turns(T eighths, T head, T tail) {
  const T high = by_width<T>(0x1.921fbp-1, 0x1.921fb54442d18p-1);
  const T low = by_width<T>(0x1.5110b4p-23, 0x1.1a62633145c07p-55);
  return mul_add(eighths, high, head + mul_add(eighths, low, tail));
}

// For |x| up to a half, asin |x| = head + tail. Beyond, acos |x| is twice that sum.
template <class T>
struct Arcsine {
  TT_INLINE explicit Arcsine(T x) : small(abs(x) <= T(0.5)) {
    const T square = small ? x * x : mul_add(abs(x), T(-0.5), T(0.5));
    head = small ? abs(x) : sqrt(square);
    tail = head * square * fitted::asin_tail(square);
  }

  bool small;
  T head, tail;
};

template <Floating T>
TT_INLINE T asin(T x) {
  const Arcsine<T> arc(x);
  const T high = T(kPi / 2), low = by_width<T>(-0x1.777a5cp-25, 0x1.1a62633145c07p-54);
  const T far = mul_add(arc.head, T(-2), high) + mul_add(arc.tail, T(-2), low);
  return copysign(arc.small ? arc.head + arc.tail : far, x);
}

template <Floating T>
TT_INLINE T acos(T x) {
  const Arcsine<T> arc(x);
  const T factor = flip_sign(arc.small ? T(-1) : T(2), bits_of(x));
  const T eighths = arc.small ? T(2) : x < 0 ? T(4) : T(0);
  return add_eighth_turns(eighths, factor * arc.head, factor * arc.tail);
}

// The angle is measured from the nearest axis or diagonal, so its tangent is at most a half.
template <Floating T>
TT_INLINE T atan2(T y, T x) {
  const T shrink = abs(x) > kLargest<T> / 4 ? T(0.25) : T(1);
  const T across = abs(x), up = abs(y);
  const bool flat = up < across - up, steep = across < up - across;
  const T rise = flat ? up : steep ? -across : (up - across) * shrink;
  const T run = flat ? across : steep ? up : up * shrink + across * shrink;
  const T t = up == across ? T(0) : rise / run;
  const T eighths = flat ? T(0) : steep ? T(2) : up == 0 ? T(0) : T(1);
  const T head = flip_sign(t, bits_of(x)), square = t * t;
  const T tail = head * square * fitted::atan_tail(square);
  return copysign(add_eighth_turns(signbit(x) ? 4 - eighths : eighths, head, tail), y);
}

template <Floating T>
TT_INLINE T atan(T x) {
  const T a = abs(x);
  const bool flat = a < T(0.5), steep = a > 2;
  const T t = (flat    ? a
               : steep ? T(-1)
                       : a - 1) /
              (flat    ? T(1)
               : steep ? a
                       : a + 1),
          square = t * t;
  const T eighths = flat ? T(0) : steep ? T(2) : T(1);
  return copysign(add_eighth_turns(eighths, t, t * square * fitted::atan_tail(square)), x);
}

template <class T>
TT_INLINE Real<T> phase(T x) {
  if constexpr (is_complex<T>) {
    return atan2(x.imag, x.real);
  } else {
    return x < 0 ? T(kPi) : x >= 0 ? T(0) : x;
  }
}

}  // namespace tt::math
