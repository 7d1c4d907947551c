// Plain loops for matrices so small that a call of LAPACK costs more than the arithmetic. They give
// the pivots and `info` that it would.
#pragma once

#include <utility>

#include "kernels/cpu/linalg/matrices.h"
#include "kernels/formulas/complex.h"

namespace tt::cpu {

template <class T>
T conjugated(T x) {
  if constexpr (is_complex<T>) x.imag = -x.imag;
  return x;
}

// The measure by which LAPACK chooses pivots.
template <class T>
Real<T> pivot_size(T x) {
  if constexpr (is_complex<T>) {
    return math::abs(x.real) + math::abs(x.imag);
  } else {
    return math::abs(x);
  }
}

template <class T>
int small_lu(T* a, int rows, int columns, int* pivots) {
  int info = 0;
  for (int j = 0; j < rows && j < columns; ++j) {
    T* column = a + j * rows;
    int best = j;
    Real<T> largest = pivot_size(column[j]);
    for (int i = j + 1; i < rows; ++i) {
      const Real<T> size = pivot_size(column[i]);
      best = size > largest ? i : best;
      largest = size > largest ? size : largest;
    }
    pivots[j] = best + 1;
    for (int k = 0; k < columns; ++k) std::swap(a[k * rows + j], a[k * rows + best]);
    if (largest == 0) {
      if (!info) info = j + 1;
    } else {
      const T pivot = column[j];
      for (int i = j + 1; i < rows; ++i) column[i] = column[i] / pivot;
    }
    for (int k = j + 1; k < columns; ++k) {
      T* later = a + k * rows;
      const T factor = later[j];
      for (int i = j + 1; i < rows; ++i) later[i] = later[i] - column[i] * factor;
    }
  }
  return info;
}

template <class T>
int small_cholesky(const UntypedMatrix a) {
  for (int j = 0; j < a.rows; ++j) {
    Real<T> root = 0;
    for (int i = j; i < a.rows; ++i) {
      T rest = a.at<T>(i, j);
      for (int k = 0; k < j; ++k) rest = rest - a.at<T>(i, k) * conjugated(a.at<T>(j, k));
      if (i == j && !(math::real_part(rest) > 0)) return j + 1;
      if (i == j) root = math::sqrt(math::real_part(rest));
      a.at<T>(i, j) = i == j ? cast<T>(root) : rest / root;
    }
  }
  return 0;
}

// For `kLanes` columns of `x` at once, which the compiler keeps in SIMD registers.
template <class T, int kLanes>
void substitute_lanes(const UntypedMatrix triangle, bool upper, bool unit, T* x, int64 width) {
  const int n = triangle.rows;
  for (int step = 0; step < n; ++step) {
    const int i = upper ? n - 1 - step : step, first = upper ? i + 1 : 0;
    T rest[kLanes];
    __builtin_memcpy(rest, x + i * width, sizeof rest);
    for (int j = first; j < first + step; ++j) {
      const T factor = triangle.at<T>(i, j);
#pragma GCC unroll 16
      for (int lane = 0; lane < kLanes; ++lane) rest[lane] -= factor * x[j * width + lane];
    }
    if (!unit) {
      const T pivot = triangle.at<T>(i, i);
      for (int lane = 0; lane < kLanes; ++lane) rest[lane] /= pivot;
    }
    __builtin_memcpy(x + i * width, rest, sizeof rest);
  }
}

template <class T>
void small_substitution(const UntypedMatrix& triangle, bool upper, bool unit, T* x, int64 width) {
  constexpr int kMany = 64 / sizeof(T), kFew = is_complex<T> ? 2 : 4;
  int64 done = 0;
  for (; done + kMany <= width; done += kMany) {
    substitute_lanes<T, kMany>(triangle, upper, unit, x + done, width);
  }
  for (; done + kFew <= width; done += kFew) {
    substitute_lanes<T, kFew>(triangle, upper, unit, x + done, width);
  }
  for (; done < width; ++done) substitute_lanes<T, 1>(triangle, upper, unit, x + done, width);
}

}  // namespace tt::cpu
