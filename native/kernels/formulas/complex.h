// Arithmetic on complex numbers.
#pragma once

#include "kernels/formulas/basic.h"

namespace tt {

template <class T>
TT_INLINE Complex<T> operator-(Complex<T> z) {
  return {-z.real, -z.imag};
}

template <class T>
TT_INLINE Complex<T> operator+(Complex<T> a, Complex<T> b) {
  return {a.real + b.real, a.imag + b.imag};
}

template <class T>
TT_INLINE Complex<T> operator-(Complex<T> a, Complex<T> b) {
  return {a.real - b.real, a.imag - b.imag};
}

template <class T>
TT_INLINE Complex<T> operator*(Complex<T> a, Complex<T> b) {
  return {a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real};
}

// Smith's method: scaling by the divisor's larger part avoids needless overflow.
template <class T>
TT_INLINE Complex<T> operator/(Complex<T> a, Complex<T> b) {
  const bool turned = math::abs(b.real) < math::abs(b.imag);
  const T x = turned ? a.imag : a.real, y = turned ? -a.real : a.imag;
  const T larger = turned ? b.imag : b.real, smaller = turned ? -b.real : b.imag;
  const bool by_zero = (larger == 0) & (smaller == 0);
  const T ratio = smaller / larger, scale = by_zero ? T(0) : larger + smaller * ratio;
  return {(by_zero ? x : x + y * ratio) / scale, (by_zero ? y : y - x * ratio) / scale};
}

template <class T>
TT_INLINE bool operator==(Complex<T> a, Complex<T> b) {
  return (a.real == b.real) & (a.imag == b.imag);
}

template <class T>
TT_INLINE bool operator!=(Complex<T> a, Complex<T> b) {
  return !(a == b);
}

// With a real number on either side, which is converted to the type of the parts.
#define TT_MIXED(Result, symbol, real_on_right, real_on_left)                   \
  template <class T>                                                            \
  TT_INLINE Result operator symbol(Complex<T> z, typename Complex<T>::Part x) { \
    return real_on_right;                                                       \
  }                                                                             \
  template <class T>                                                            \
  TT_INLINE Result operator symbol(typename Complex<T>::Part x, Complex<T> z) { \
    return real_on_left;                                                        \
  }
TT_MIXED(Complex<T>, +, (Complex<T>{z.real + x, z.imag}), z + x)
TT_MIXED(Complex<T>, -, (Complex<T>{z.real - x, z.imag}), (Complex<T>{x - z.real, 0 - z.imag}))
TT_MIXED(Complex<T>, *, (Complex<T>{z.real * x, z.imag * x}), z* x)
TT_MIXED(Complex<T>, /, (Complex<T>{z.real / x, z.imag / x}), (Complex<T>{x, 0} / z))
TT_MIXED(bool, ==, (z == Complex<T>{x, 0}), (z == Complex<T>{x, 0}))
TT_MIXED(bool, !=, (z != Complex<T>{x, 0}), (z != Complex<T>{x, 0}))
#undef TT_MIXED

#define TT_ASSIGNING(symbol)                                                \
  template <class T, class Other>                                           \
  TT_INLINE Complex<T>& operator symbol## = (Complex<T> & z, Other other) { \
    return z = z symbol other;                                              \
  }
TT_ASSIGNING(+)
TT_ASSIGNING(-)
TT_ASSIGNING(*)
TT_ASSIGNING(/)
#undef TT_ASSIGNING

}  // namespace tt

namespace tt::math {

template <class T>
TT_INLINE Complex<T> conj(Complex<T> z) {
  return {z.real, -z.imag};
}

template <class T>
TT_INLINE Real<T> real_part(T x) {
  return cast<Real<T>>(x);
}

template <class T>
TT_INLINE Real<T> imag_part(T x) {
  if constexpr (is_complex<T>) {
    return x.imag;
  } else {
    return 0;
  }
}

template <Floating T>
TT_INLINE T hypot(T a, T b) {
  T length;
  if constexpr (is_single<T>) {
    length = float(sqrt(double(a) * a + double(b) * b));
  } else {
    // Scaled, so that the squares neither overflow nor underflow.
    const T size = abs(a) + abs(b);
    const T down = size > 0x1p500 ? 0x1p-600 : size < 0x1p-450 ? 0x1p600 : 1;
    const T up = size > 0x1p500 ? 0x1p600 : size < 0x1p-450 ? 0x1p-600 : 1;
    const T x = a * down, y = b * down;
    length = sqrt(mul_add(x, x, y * y)) * up;
  }
  return isinf(a) ? abs(a) : isinf(b) ? abs(b) : length;
}

template <class T>
TT_INLINE T abs(Complex<T> z) {
  return hypot(z.real, z.imag);
}

template <class T>
TT_INLINE bool isnan(Complex<T> z) {
  return isnan(z.real) || isnan(z.imag);
}

template <class T>
TT_INLINE bool isinf(Complex<T> z) {
  return isinf(z.real) || isinf(z.imag);
}

template <class T>
TT_INLINE bool isfinite(Complex<T> z) {
  return isfinite(z.real) && isfinite(z.imag);
}

// The point of the unit circle in the direction of z; zero for zero.
template <class T>
TT_INLINE Complex<T> sign(Complex<T> z) {
  const T length = abs(z);
  return z / (length == 0 ? T(1) : length);
}

}  // namespace tt::math
