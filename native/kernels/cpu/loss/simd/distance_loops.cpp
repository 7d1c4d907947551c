#include "kernels/cpu/loss/distance_loops.h"

#include "kernels/cpu/simd/loop.h"
#include "kernels/formulas/reduce/deviation.h"

namespace tt::cpu::TT_ISA {
namespace {

TT_INLINE float power(float x, float p) { return __builtin_powf(x, p); }
TT_INLINE double power(double x, double p) { return __builtin_pow(x, p); }

enum class Metric { Count, Sum, Euclidean, Largest, General };

template <class Body>
void with_norm(double p, const Body& body) {
  if (p == 0) return body.template operator()<Metric::Count>();
  if (p == 1) return body.template operator()<Metric::Sum>();
  if (p == 2) return body.template operator()<Metric::Euclidean>();
  if (math::isinf(p)) return body.template operator()<Metric::Largest>();
  body.template operator()<Metric::General>();
}

template <Metric kNorm, class T>
TT_INLINE T including(T total, T gap, T p) {
  if constexpr (kNorm == Metric::Count) return total + (math::isnan(gap) ? gap : T(gap != 0));
  if constexpr (kNorm == Metric::Sum) return total + math::abs(gap);
  if constexpr (kNorm == Metric::Euclidean) return total + gap * gap;
  if constexpr (kNorm == Metric::Largest) return math::maximum(total, math::abs(gap));
  return total + power(math::abs(gap), p);
}

// The derivative of the distance by one of its gaps.
template <Metric kNorm, class T>
TT_INLINE T slope(T gap, T distance, T p) {
  if constexpr (kNorm == Metric::Count) return 0;
  if constexpr (kNorm == Metric::Sum) return math::sign(gap);
  if constexpr (kNorm == Metric::Euclidean) return gap * (1 / distance);
  if constexpr (kNorm == Metric::Largest) return math::abs(gap) == distance ? math::sign(gap) : 0;
  return gap == 0 ? 0 : math::sign(gap) * power(math::abs(gap) / distance, p - 1);
}

// For a sum of powers that is out of range: each gap is first divided by the largest.
template <class T>
[[gnu::noinline]] T rescaled_distance(const T* point, const T* other, int64 features, T p) {
  const auto gap = [&](int64 k) { return math::abs(point[k] - other[k * kPointsAtOnce]); };
  T largest = 0;
  for (int64 k = 0; k < features; ++k) largest = math::maximum(largest, gap(k));
  if (largest == 0 || !math::isfinite(largest)) return largest;
  double total = 0;
  for (int64 k = 0; k < features; ++k) total += power(double(gap(k)) / largest, double(p));
  return T(largest * power(total, 1 / double(p)));
}

template <Metric kNorm, class T>
void measure_as(T* result, const T* point, const T* others, int64 count, int64 features, T p) {
  const int64 width = kNorm == Metric::General ? count : kPointsAtOnce;
  T totals[kPointsAtOnce] = {};
  for (int64 k = 0; k < features; ++k) {
    for (int j = 0; j < width; ++j) {
      totals[j] = including<kNorm>(totals[j], point[k] - others[k * kPointsAtOnce + j], p);
    }
  }
  const T least = features * math::least_exact_square<T>();
  const auto is_out_of_range = [=](T total) { return math::isinf(total) | (total < least); };
  math::Bits<T> any_out_of_range = 0;
  TT_INDEPENDENT
  for (int64 j = 0; j < count; ++j) {
    result[j] = kNorm == Metric::Euclidean ? math::sqrt(totals[j])
                : kNorm == Metric::General ? power(totals[j], 1 / p)
                                           : totals[j];
    any_out_of_range |= math::bits_of(is_out_of_range(totals[j]) ? T(1) : T(0));
  }
  if constexpr (kNorm == Metric::Euclidean || kNorm == Metric::General) {
    for (int64 j = 0; any_out_of_range && j < count; ++j) {
      if (is_out_of_range(totals[j])) result[j] = rescaled_distance(point, others + j, features, p);
    }
  }
}

// Takes `kWidth` features at a time, whose sums stay in registers, and then ever fewer.
template <Metric kNorm, int kWidth, class T>
void pull_as(T* result, const T* point, Matrix<const T> others, int64 count, int64 features,
             Matrix<const T> grads, Matrix<const T> distances, T p) {
  int64 k = 0;
  for (; k + kWidth <= features; k += kWidth) {
    T sums[kWidth] = {};
    for (int64 j = 0; j < count; ++j) {
      const T distance = distances(0, j), grad = grads(0, j), *other = &others(j, k);
      if (distance == 0) continue;
      TT_INDEPENDENT
      for (int i = 0; i < kWidth; ++i) {
        sums[i] += grad * slope<kNorm>(point[k + i] - other[i], distance, p);
      }
    }
    __builtin_memcpy(result + k, sums, sizeof sums);
  }
  if constexpr (kWidth > 1) {
    pull_as<kNorm, kWidth / 2>(result + k, point + k, others.from(0, k), count, features - k, grads,
                               distances, p);
  }
}

}  // namespace

template <class T>
void DistanceLoops<T>::measure(T* result, const T* point, const T* others, int64 count,
                               int64 features, T p) {
  with_norm(p,
            [&]<Metric kNorm>() { measure_as<kNorm>(result, point, others, count, features, p); });
}

template <class T>
void DistanceLoops<T>::pull(T* result, const T* point, Matrix<const T> others, int64 count,
                            int64 features, Matrix<const T> grads, Matrix<const T> distances, T p) {
  with_norm(p, [&]<Metric kNorm>() {
    constexpr int kWidth = kNorm == Metric::Sum || kNorm == Metric::Euclidean ? 32 : 4;
    pull_as<kNorm, kWidth>(result, point, others, count, features, grads, distances, p);
  });
}

template struct DistanceLoops<float>;
template struct DistanceLoops<double>;

}  // namespace tt::cpu::TT_ISA
