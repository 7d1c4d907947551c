// Elementary functions of a complex number, all computed in double. The branch cuts are C's, and
// the inverse functions follow Kahan's "Branch cuts for complex elementary functions".
#pragma once

#include "kernels/formulas/complex.h"

namespace tt::math {
namespace in_double {

using Z = Complex<double>;

// Beyond this, squares overflow and a function is its asymptote.
inline constexpr double kHuge = 0x1p500;

TT_INLINE Z times_i(Z z) { return {-z.imag, z.real}; }
TT_INLINE Z over_i(Z z) { return {z.imag, -z.real}; }
TT_INLINE bool is_huge(Z z) { return abs(z.real) > kHuge || abs(z.imag) > kHuge; }

// A product in which an exact zero wins over infinity and NaN, so that the axes stay real.
TT_INLINE double product(double a, double b) {
  if (a != 0 && b != 0) return a * b;
  return copysign(0.0, a) * copysign(1.0, b);
}

// scale * exp(x) * (cos y + i sin y), which may be finite where exp(x) is not.
TT_OUTLINE Z scaled_exp(double scale, double x, double y) {
  if (!isfinite(y) && x != -infinity<double>()) return {isinf(x) ? x : y - y, y - y};
  const bool large = x > 700;
  const double size = TT_LIBM(exp)(large ? x / 2 : x), rest = large ? size * scale : scale;
  return {product(size, TT_LIBM(cos)(y)) * rest, product(product(size, TT_LIBM(sin)(y)), rest)};
}

TT_INLINE Z exp(Z z) { return scaled_exp(1, z.real, z.imag); }

TT_INLINE Z exp2(Z z) { return exp(z * kLn2); }

TT_OUTLINE Z expm1(Z z) {
  if (!(abs(z.real) < 1)) return exp(z) - 1;
  const double sine = TT_LIBM(sin)(z.imag / 2), growth = TT_LIBM(expm1)(z.real);
  return {growth * TT_LIBM(cos)(z.imag) - 2 * sine * sine, (growth + 1) * TT_LIBM(sin)(z.imag)};
}

TT_OUTLINE Z log(Z z) {
  const double angle = TT_LIBM(atan2)(z.imag, z.real);
  if (is_huge(z)) return {TT_LIBM(log)(abs(z / 2)) + kLn2, angle};
  const double a = maximum(abs(z.real), abs(z.imag)), b = minimum(abs(z.real), abs(z.imag));
  if (a > 0.5 && a < 2) return {TT_LIBM(log1p)((a - 1) * (a + 1) + b * b) / 2, angle};
  return {TT_LIBM(log)(abs(z)), angle};
}

TT_INLINE Z log2(Z z) { return log(z) / kLn2; }

TT_INLINE Z log10(Z z) { return log(z) / kLn10; }

TT_OUTLINE Z log1p(Z z) {
  const auto [x, y] = z;
  if (!(abs(x) < 0.5 && abs(y) < 0.5)) return log(z + 1);
  return {TT_LIBM(log1p)(x * (2 + x) + y * y) / 2, TT_LIBM(atan2)(y, 1 + x)};
}

TT_OUTLINE Z sqrt(Z z) {
  if (isinf(z.imag)) return {infinity<double>(), z.imag};
  if (z == 0) return {0, z.imag};
  const double root = is_huge(z) ? 2 : abs(z.real) + abs(z.imag) < 1 / kHuge ? 0x1p-60 : 1;
  const Z scaled = z / (root * root);
  const double larger = math::sqrt((abs(scaled.real) + abs(scaled)) / 2) * root;
  const double smaller = abs(z.imag) / (2 * larger);
  return z.real < 0 ? Z{smaller, copysign(larger, z.imag)} : Z{larger, copysign(smaller, z.imag)};
}

TT_OUTLINE Z pow(Z base, Z exponent) {
  if (exponent == 0) return {1, 0};
  if (base == 0 && exponent.real > 0) return {0, 0};
  const Z logarithm = log(base);
  return exp(exponent.imag == 0 ? logarithm * exponent.real : logarithm * exponent);
}

TT_OUTLINE Z sinh(Z z) {
  const auto [x, y] = z;
  if (abs(x) > 40) {
    const Z half = scaled_exp(0.5, abs(x), y);
    return {flip_sign(half.real, bits_of(x)), half.imag};
  }
  return {product(TT_LIBM(sinh)(x), TT_LIBM(cos)(y)), product(TT_LIBM(cosh)(x), TT_LIBM(sin)(y))};
}

TT_OUTLINE Z cosh(Z z) {
  const auto [x, y] = z;
  if (abs(x) > 40) return scaled_exp(0.5, abs(x), flip_sign(y, bits_of(x)));
  return {TT_LIBM(cosh)(x) * TT_LIBM(cos)(y), product(TT_LIBM(sinh)(x), TT_LIBM(sin)(y))};
}

TT_OUTLINE Z tanh(Z z) {
  const auto [x, y] = z;
  const double sine = TT_LIBM(sin)(y), cosine = TT_LIBM(cos)(y);
  if (abs(x) > 22 && (isfinite(y) || isinf(x)))
    return {copysign(1.0, x), product(4 * sine * cosine, TT_LIBM(exp)(-2 * abs(x)))};
  const double s = TT_LIBM(sinh)(x), scale = 1 / (s * s + cosine * cosine);
  return {product(s * TT_LIBM(cosh)(x), scale), product(sine * cosine, scale)};
}

TT_INLINE Z sin(Z z) { return over_i(sinh(times_i(z))); }

TT_INLINE Z cos(Z z) { return cosh(times_i(z)); }

TT_INLINE Z tan(Z z) { return over_i(tanh(times_i(z))); }

TT_OUTLINE Z sigmoid(Z z) {
  if (z.real >= 0) return 1 / (1 + exp(-z));
  const Z small = exp(z);
  return small / (1 + small);
}

// The two roots that the inverse sine and cosine share.
struct ArcRoots {
  TT_INLINE explicit ArcRoots(Z z) : minus(sqrt({1 - z.real, -z.imag})), plus(sqrt(z + 1)) {}
  Z minus, plus;
};

TT_OUTLINE Z asin(Z z) {
  if (is_huge(z)) {
    return {TT_LIBM(atan2)(z.real, abs(z.imag)), copysign(log(z).real + kLn2, z.imag)};
  }
  const auto [minus, plus] = ArcRoots(z);
  const double angle = z.real == 0 ? z.real : TT_LIBM(atan2)(z.real, (minus * plus).real);
  return {angle, TT_LIBM(asinh)((conj(minus) * plus).imag)};
}

TT_OUTLINE Z acos(Z z) {
  if (is_huge(z)) {
    return {TT_LIBM(atan2)(abs(z.imag), z.real), -copysign(log(z).real + kLn2, z.imag)};
  }
  const auto [minus, plus] = ArcRoots(z);
  const double angle = z.real == 0 ? kPi / 2 : 2 * TT_LIBM(atan2)(minus.real, plus.real);
  return {angle, TT_LIBM(asinh)((conj(plus) * minus).imag)};
}

TT_INLINE Z asinh(Z z) { return over_i(asin(times_i(z))); }

TT_INLINE Z acosh(Z z) {
  const Z angle = acos(z);
  return {abs(angle.imag), copysign(angle.real, z.imag)};
}

TT_OUTLINE Z atanh(Z z) {
  const double x = abs(z.real), y = z.imag;
  if (is_huge(z)) {
    const double size = isinf(z) ? 0 : abs((1 / z).real);
    return {copysign(size, z.real), isnan(y) ? y : copysign(kPi / 2, y)};
  }
  const double size = x == 1 && abs(y) < 1 / kHuge
                          ? (kLn2 - TT_LIBM(log)(abs(y))) / 2
                          : TT_LIBM(log1p)(4 * x / ((1 - x) * (1 - x) + y * y)) / 4;
  return {x == 0 ? z.real : copysign(size, z.real),
          TT_LIBM(atan2)(2 * y, (1 - x) * (1 + x) - y * y) / 2};
}

TT_INLINE Z atan(Z z) { return over_i(atanh(times_i(z))); }

TT_OUTLINE Z logaddexp(Z a, Z b) {
  if (isnan(a) || isnan(b)) return {not_a_number<double>(), not_a_number<double>()};
  const Z larger = a.real < b.real ? b : a, smaller = a.real < b.real ? a : b;
  if (larger.real == -infinity<double>()) return smaller;
  if (smaller.real == infinity<double>()) return log(exp(a) + exp(b));
  return larger + log1p(exp(smaller - larger));
}

}  // namespace in_double

#define TT_COMPLEX_FUNCTION(name)                                             \
  template <class T, class... Others>                                         \
  TT_INLINE Complex<T> name(Complex<T> z, Others... others) {                 \
    using in_double::Z;                                                       \
    return cast<Complex<T>>(in_double::name(cast<Z>(z), cast<Z>(others)...)); \
  }
TT_COMPLEX_FUNCTION(exp)
TT_COMPLEX_FUNCTION(exp2)
TT_COMPLEX_FUNCTION(expm1)
TT_COMPLEX_FUNCTION(log)
TT_COMPLEX_FUNCTION(log2)
TT_COMPLEX_FUNCTION(log10)
TT_COMPLEX_FUNCTION(log1p)
TT_COMPLEX_FUNCTION(sqrt)
TT_COMPLEX_FUNCTION(pow)
TT_COMPLEX_FUNCTION(sin)
TT_COMPLEX_FUNCTION(cos)
TT_COMPLEX_FUNCTION(tan)
TT_COMPLEX_FUNCTION(sinh)
TT_COMPLEX_FUNCTION(cosh)
TT_COMPLEX_FUNCTION(tanh)
TT_COMPLEX_FUNCTION(asin)
TT_COMPLEX_FUNCTION(acos)
TT_COMPLEX_FUNCTION(atan)
TT_COMPLEX_FUNCTION(asinh)
TT_COMPLEX_FUNCTION(acosh)
TT_COMPLEX_FUNCTION(atanh)
TT_COMPLEX_FUNCTION(sigmoid)
TT_COMPLEX_FUNCTION(logaddexp)
#undef TT_COMPLEX_FUNCTION

}  // namespace tt::math
