#include "kernels/cpu/pointwise/special.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>

#include "core/interruption.h"
#include "kernels/cpu/iterator.h"
#include "kernels/cpu/pointwise/piecewise.h"
#include "kernels/cpu/pointwise/series.h"
#include "kernels/scipy.h"

namespace tt {

decltype(find_special_function) find_special_function = nullptr;

namespace cpu {
namespace {

constexpr double kPi = 3.14159265358979323846;
// A polynomial takes a step for each degree.
constexpr int64 kHighestDegree = 1'000'000;

// Cython gives its functions a last `int`, which means nothing to these.
template <class Signature>
Signature* found(const char* name) {
  return reinterpret_cast<Signature*>(find_special_function(name));
}

// Fills `result` by calling `fill(results, a, b, count)` on runs of doubles.
template <class Fill>
void evaluate_runs(const Tensor& result, const Operand& a, const Operand& b, int64 work,
                   const Fill& fill) {
  if (result.numel() == 0) return;
  double numbers[2];
  Source sources[3] = {Source::uniform(&fill)};
  for (int i = 0; i < 2; ++i) {
    const Operand& operand = i ? b : a;
    numbers[i] = operand.is_tensor() ? 0 : operand.scalar().as<double>();
    sources[i + 1] = operand.is_tensor() ? Source::of(operand.tensor(), DType::Float64)
                                         : Source::repeated(&numbers[i], DType::Float64);
  }
  const Loop loop = [](void* results, const void* const* inputs, int64 count) {
    (*static_cast<const Fill*>(inputs[0]))(static_cast<double*>(results),
                                           static_cast<const double*>(inputs[1]),
                                           static_cast<const double*>(inputs[2]), count);
  };
  iterate(loop, result, DType::Float64, sources, 3, work);
}

// For a function of one argument. Narrower dtypes than float64 use a table, which is made the first
// time and kept under `name`.
void evaluate_smooth(const Tensor& result, const Tensor& input, const std::string& name,
                     const std::function<double(double)>& function) {
  if (result.dtype() == DType::Float64) {
    const auto run = [&](double* to, const double* x, const double*, int64 count) {
      for (int64 i = 0; i < count; ++i) to[i] = function(x[i]);
    };
    return evaluate_runs(result, input, 0, 64, run);
  }
  static auto& tables = *new std::map<std::string, PiecewisePolynomial>;  // guarded by the GIL
  const Source sources[] = {Source::uniform(&tables.try_emplace(name, function).first->second),
                            Source::of(input, DType::Float32)};
  const Loop loop = [](void* results, const void* const* inputs, int64 count) {
    static_cast<const PiecewisePolynomial*>(inputs[0])->evaluate(
        static_cast<float*>(results), static_cast<const float*>(inputs[1]), count);
  };
  iterate(loop, result, DType::Float32, sources, 2, 16);
}

// At most `kSeriesPoints` values of one degree.
void polynomial_at(double* results, const double* x, int64 count, char family, double degree,
                   bool shifted) {
  if (!(degree >= 1))
    return void(std::fill_n(results, count, degree > -1 ? 1 : degree < 0 ? 0 : degree));
  require(degree <= kHighestDegree, ErrorKind::Value, "the degree must be at most ", kHighestDegree,
          ", not ", degree);
  if (degree > 1000) stop_if_interrupted();
  double values[kSeriesPoints];
  TT_ACTIVE(polynomial_by_recurrence)(values, x, count, family, int64(degree), shifted);
  std::memcpy(results, values, count * sizeof(double));
}

}  // namespace

void special(const Tensor& result, const char* name, const Tensor& input) {
  const auto function = found<double(double, int)>(name);
  evaluate_smooth(result, input, name, [=](double x) { return function(x, 0); });
}

void modified_bessel(const Tensor& result, const Tensor& input, int order) {
  const auto plain = found<double(double, int)>(order ? "i1" : "i0");
  const auto scaled = found<double(double, int)>(order ? "i1e" : "i0e");
  evaluate_smooth(result, input, order ? "i1" : "i0", [=](double x) {
    if (!(std::abs(x) > 700 && std::isfinite(x))) return plain(x, 0);
    // SciPy multiplies by exp(|x|), which overflows before the function does.
    const double root = std::exp(std::abs(x) / 2);
    return scaled(x, 0) * root * root;
  });
}

void airy_function(const Tensor& result, const Tensor& input) {
  const auto airy = found<void(double, double*, double*, double*, double*)>("__pyx_fuse_1airy");
  evaluate_smooth(result, input, "airy", [=](double x) {
    if (!std::isfinite(x)) return x - x;
    // Far out SciPy gives NaN. There Ai has underflowed, or is the first term of its expansion.
    if (x > 110) return 0.0;
    if (x < -1e6) {
      const double root = std::sqrt(-x), phase = std::fmin(2 * -x * root / 3, 1e300);
      return std::sin(phase + kPi / 4) / std::sqrt(kPi * root);
    }
    double ai, unused[3];
    airy(x, &ai, &unused[0], &unused[1], &unused[2]);
    return ai;
  });
}

void spherical_bessel(const Tensor& result, const Tensor& input) {
  const auto jn = found<double(long, double, int, void*)>("__pyx_fuse_1spherical_jn");
  evaluate_smooth(result, input, "spherical_jn",
                  [=](double x) { return jn(0, std::abs(x), 0, nullptr); });
}

void incomplete_gamma(const Tensor& result, const Tensor& shape, const Tensor& point, bool upper) {
  const auto below = found<double(double, double, int)>("gammainc");
  const auto above = found<double(double, double, int)>("gammaincc");
  const auto by_scipy = [=](double a, double x) {
    if (!upper) return below(a, x, 0);
    // Near zero its upper function takes about thirty times as long as elsewhere.
    return a > 0 && x > 0 && x <= 1.1 ? 1 - below(a, x, 0) : above(a, x, 0);
  };
  evaluate_runs(
      result, shape, point, 128, [&](double* to, const double* a, const double* x, int64 count) {
        double values[kSeriesPoints];
        for (int64 first = 0; first < count; first += kSeriesPoints) {
          const int64 some = std::min<int64>(count - first, kSeriesPoints);
          TT_ACTIVE(incomplete_gamma_by_series)(values, a + first, x + first, some, upper);
          for (int64 i = first; i < first + some; ++i) {
            to[i] = std::isnan(values[i - first]) ? by_scipy(a[i], x[i]) : values[i - first];
          }
        }
      });
}

void orthogonal_polynomial(const Tensor& result, char family, const Operand& x, const Operand& n,
                           bool shifted) {
  evaluate_runs(result, x, n, 16,
                [&](double* to, const double* points, const double* degrees, int64 count) {
                  for (int64 i = 0, run; i < count; i += run) {
                    const int64 most = std::min<int64>(count - i, kSeriesPoints);
                    run = n.is_tensor() ? 1 : most;
                    while (run < most && degrees[i + run] == degrees[i]) ++run;
                    polynomial_at(to + i, points + i, run, family, degrees[i], shifted);
                  }
                });
}

}  // namespace cpu
}  // namespace tt
