#include "kernels/cpu/fourier_lanes.h"

#include "kernels/cpu/isa/registers.h"

namespace tt::cpu::TT_ISA {
namespace {

using namespace registers;

// One point of each line.
template <class T>
struct Point {
  Vector<T> real, imag;

  TT_INLINE Point operator+(Point other) const { return {real + other.real, imag + other.imag}; }
  TT_INLINE Point operator-(Point other) const { return {real - other.real, imag - other.imag}; }
  TT_INLINE Point operator*(T factor) const { return {real * factor, imag * factor}; }
  TT_INLINE Point operator*(Complex<T> root) const {
    return {multiply_add(real, splat(root.real), imag * -root.imag),
            multiply_add(real, splat(root.imag), imag * root.real)};
  }
  TT_INLINE Point conjugate() const { return {real, -imag}; }
  TT_INLINE Point times_i() const { return {-imag, real}; }
};

// The transform of `x` in place, where `roots[k * step]` is the k-th root of unity of that order.
template <int kRadix, class T>
TT_INLINE void butterfly(Point<T> (&x)[kRadix], const Complex<T>* roots, int step) {
  if constexpr (kRadix == 2) {
    const Point<T> sum = x[0] + x[1];
    x[1] = x[0] - x[1], x[0] = sum;
  } else if constexpr (kRadix == 4) {
    const Point<T> evens = x[0] + x[2], odds = x[1] + x[3], gap = x[0] - x[2];
    const Point<T> turned = (x[1] - x[3]).times_i() * roots[step].imag;
    x[0] = evens + odds, x[1] = gap + turned, x[2] = evens - odds, x[3] = gap - turned;
  } else {
    // Points j and kRadix - j meet conjugate roots.
    constexpr int kPairs = kRadix / 2;
    const Point<T> first = x[0];
    Point<T> sums[kPairs], gaps[kPairs];
    TT_UNROLL for (int j = 1; j <= kPairs; ++j) {
      sums[j - 1] = x[j] + x[kRadix - j], gaps[j - 1] = (x[j] - x[kRadix - j]).times_i();
      x[0] = x[0] + sums[j - 1];
    }
    TT_UNROLL for (int k = 1; k <= kPairs; ++k) {
      Point<T> even = first, odd = {};
      TT_UNROLL for (int j = 1; j <= kPairs; ++j) {
        const Complex<T> root = roots[j * k % kRadix * step];
        even = even + sums[j - 1] * root.real, odd = odd + gaps[j - 1] * root.imag;
      }
      x[k] = even + odd, x[kRadix - k] = even - odd;
    }
  }
}

// Turns each of `blocks` transforms of `length` points into `kRadix` shorter ones.
template <int kRadix, class T>
void split(Point<T>* points, int blocks, int length, const Complex<T>* roots, int step) {
  const int part = length / kRadix;
  for (; blocks > 0; --blocks, points += length) {
    for (int j = 0; j < part; ++j) {
      Point<T> x[kRadix];
      TT_UNROLL for (int k = 0; k < kRadix; ++k) x[k] = points[j + k * part];
      butterfly(x, roots, part * step);
      TT_UNROLL for (int k = 0; k < kRadix; ++k) {
        points[j + k * part] = j && k ? x[k] * roots[j * k * step] : x[k];
      }
    }
  }
}

template <class T, int kRadix, int... kOthers>
auto split_by(int radix) {
  if constexpr (sizeof...(kOthers) > 0) {
    if (radix != kRadix) return split_by<T, kOthers...>(radix);
  }
  return &split<kRadix, T>;
}

// Decimation in frequency, depth first until a block fits in the L1 cache.
template <class T>
void transform(Point<T>* points, int length, const int* radix, const Complex<T>* roots, int step) {
  constexpr int kFitting = 16384 / sizeof(Point<T>);
  for (int blocks = 1; length > 1; blocks *= *radix++) {
    split_by<T, 2, 3, 4, 5, 7, 11, 13> (*radix)(points, blocks, length, roots, step);
    const bool fits = length <= kFitting;
    length /= *radix, step *= *radix;
    if (fits) continue;
    for (int k = 0; k < *radix; ++k) transform(points + k * length, length, radix + 1, roots, step);
    return;
  }
}

// The inverse transform in it is the conjugate of the conjugate's transform.
template <class T>
void convolve(Point<T>* points, const FourierPlan& plan) {
  const FourierPlan& padded = *plan.convolution;
  const auto numbers = [](const void* table) { return static_cast<const Complex<T>*>(table); };
  const Complex<T>*chirp = numbers(plan.chirp), *filter = numbers(plan.filter);
  Point<T>* const product = points + padded.length;
  for (int k = 0; k < padded.length; ++k)
    points[k] = k < plan.length ? points[k] * chirp[k] : Point<T>{};
  transform(points, padded.length, padded.radices, numbers(padded.roots), 1);
  for (int k = 0; k < padded.length; ++k)
    product[k] = (points[padded.places[k]] * filter[k]).conjugate();
  transform(product, padded.length, padded.radices, numbers(padded.roots), 1);
  for (int k = 0; k < plan.length; ++k)
    points[k] = product[padded.places[k]].conjugate() * chirp[k];
}

// A real signal's even and odd samples are one complex signal. Point k of its transform comes from
// points k and length - k of the real one's, and the other way round.
template <class T>
TT_INLINE Point<T> to_half_spectrum(Point<T> point, Point<T> mirror, Complex<T> root) {
  return (point + mirror.conjugate() - ((point - mirror.conjugate()) * root).times_i()) * T(0.5);
}

template <class T>
void from_half_spectrum(Point<T>* points, int length, const Complex<T>* roots) {
  points[0].imag = points[length].imag = Vector<T>{};
  for (int k = 0; 2 * k <= length; ++k) {
    const Point<T> mirror = points[length - k].conjugate(), sum = points[k] + mirror;
    const Point<T> turned = ((points[k] - mirror) * roots[k]).times_i();
    points[length - k] = (sum - turned).conjugate(), points[k] = sum + turned;
  }
}

template <class T>
TT_INLINE FirstLanes<T> up_to(int64 count) {
  return FirstLanes<T>(count < 0 ? 0 : count < kLanes<T> ? count : kLanes<T>);
}

// Lines that are rows, of `count` points each.
template <class T>
struct Rows {
  static constexpr int kStep = kLanes<T> / 2;

  void load(Point<T>* points, const T* from, int count) const {
    for (int first = 0; first < count; first += kStep, from += kLanes<T>) {
      const FirstLanes<T> some = up_to<T>(2 * (count - first));
      Vector<T> square[kLanes<T>];
      TT_UNROLL for (int i = 0; i < kLanes<T>; ++i) {
        square[i] = some.load(from + (i < lines ? i : 0) * 2 * count);
      }
      transpose<T>(square);
      TT_UNROLL for (int i = 0; i < kStep; ++i) {
        if (first + i < count) points[first + i] = {square[2 * i], square[2 * i + 1]};
      }
    }
  }

  template <class Output>
  TT_INLINE void store(T* to, int count, const Output& output) const {
    for (int first = 0; first < count; first += kStep, to += kLanes<T>) {
      Vector<T> square[kLanes<T>];
      TT_UNROLL for (int i = 0; i < kStep; ++i) {
        const Point<T> point = output(first + i < count ? first + i : 0);
        square[2 * i] = point.real, square[2 * i + 1] = point.imag;
      }
      transpose<T>(square);
      const FirstLanes<T> some = up_to<T>(2 * (count - first));
      TT_UNROLL for (int i = 0; i < kLanes<T>; ++i) {
        if (i < lines) some.store(to + i * 2 * count, square[i]);
      }
    }
  }

  int64 lines;
};

template <int kHalf>
struct Interleaved {
  static consteval int of(int lane, int lanes) {
    return lane / 2 + lane % 2 * lanes + kHalf * lanes / 2;
  }
};

// Lines that are columns.
template <class T>
struct Columns {
  void load(Point<T>* points, const T* from, int count) const {
    for (int k = 0; k < count; ++k, from += row) {
      prefetch_below(from);
      const Vector<T> a = low.load(from), b = high.load(from + kLanes<T>);
      points[k] = {shuffle<EvenLanes>(a, b), shuffle<OddLanes>(a, b)};
    }
  }

  template <class Output>
  TT_INLINE void store(T* to, int count, const Output& output) const {
    for (int k = 0; k < count; ++k, to += row) {
      prefetch_below(to);
      const Point<T> point = output(k);
      low.store(to, shuffle<Interleaved<0>>(point.real, point.imag));
      high.store(to + kLanes<T>, shuffle<Interleaved<1>>(point.real, point.imag));
    }
  }

  TT_INLINE void prefetch_below(const T* place) const {
    __builtin_prefetch(place + 8 * row), __builtin_prefetch(place + 8 * row + kLanes<T>);
  }

  int64 row;  // in real numbers
  FirstLanes<T> low, high;
};

template <class T>
void transform_group(const FourierPlan& plan, const FourierLines& lines, int64 group, void* room) {
  const int length = plan.length;
  const int taken = length + (lines.kind == Transform::HalfToReal);
  const int given = length + (lines.kind == Transform::RealToHalf);
  auto* const points = static_cast<Point<T>*>(room);
  const auto* const roots = static_cast<const Complex<T>*>(plan.roots);

  const int64 groups = (lines.inner - 1) / kLanes<T> + 1;
  const int64 first = group % groups * kLanes<T>, left = lines.inner - first;
  const Rows<T> rows{left};
  const Columns<T> columns{2 * lines.inner, up_to<T>(2 * left), up_to<T>(2 * left - kLanes<T>)};
  const auto start = [&](int count, bool in_rows) {
    return 2 * (group / groups * lines.inner * count + first * (in_rows ? count : 1));
  };
  const T* const input = static_cast<const T*>(lines.input) + start(taken, lines.input_in_rows);
  T* const output = static_cast<T*>(lines.output) + start(given, lines.output_in_rows);
  const auto store = [&](const auto& point) {
    lines.output_in_rows ? rows.store(output, given, point) : columns.store(output, given, point);
  };

  lines.input_in_rows ? rows.load(points, input, taken) : columns.load(points, input, taken);
  if (taken > length) from_half_spectrum(points, length, roots);
  if (plan.convolution) {
    convolve(points, plan);
  } else {
    transform(points, length, plan.radices, roots, lines.kind == Transform::Complex ? 1 : 2);
  }
  const auto result = [=, places = plan.places, scale = T(lines.scale)](int k)
                          __attribute__((always_inline)) { return points[places[k]] * scale; };
  if (given == length) return store(result);
  store([=](int k) __attribute__((always_inline)) {
    return to_half_spectrum(result(k < length ? k : 0), result(k ? length - k : 0), roots[k]);
  });
}

}  // namespace

FourierLanes fourier_lanes(bool is_double) {
  return is_double ? FourierLanes{kLanes<double>, transform_group<double>}
                   : FourierLanes{kLanes<float>, transform_group<float>};
}

}  // namespace tt::cpu::TT_ISA
