#include "kernels/cpu/fft/butterflies.h"

#include "kernels/cpu/simd/registers.h"

namespace tt::cpu::TT_ISA {
namespace {

using namespace registers;

// One point of each sequence.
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
  TT_INLINE Point operator*(Point other) const {
    return {multiply_add(real, other.real, -(imag * other.imag)),
            multiply_add(real, other.imag, imag * other.real)};
  }
  TT_INLINE Point plus_times(Point other, T factor) const {
    return {multiply_add(other.real, splat(factor), real),
            multiply_add(other.imag, splat(factor), imag)};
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
        even = even.plus_times(sums[j - 1], root.real);
        odd = odd.plus_times(gaps[j - 1], root.imag);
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

// The same for a prime whose points do not fit in the registers.
template <class T>
void split_widely(Point<T>* points, int blocks, int length, const Complex<T>* roots, int step,
                  int radix) {
  constexpr int kAtOnce = 2;
  const int part = length / radix, pairs = radix / 2;
  Complex<T> own_roots[kLargestRadix];
  for (int k = 0; k < radix; ++k) own_roots[k] = roots[k * part * step];
  for (; blocks > 0; --blocks, points += length) {
    for (int j = 0; j < part; ++j) {
      Point<T>* const x = points + j;
      const Point<T> first = x[0];
      Point<T> sums[kLargestRadix / 2], gaps[kLargestRadix / 2], total = first;
      for (int pair = 0; pair < pairs; ++pair) {
        const Point<T> low = x[(pair + 1) * part], high = x[(radix - 1 - pair) * part];
        sums[pair] = low + high, gaps[pair] = (low - high).times_i(), total = total + sums[pair];
      }
      x[0] = total;
      for (int k = 1; k <= pairs; k += kAtOnce) {
        Point<T> even[kAtOnce] = {first, first}, odd[kAtOnce] = {};
        int power[kAtOnce] = {};
        for (int pair = 0; pair < pairs; ++pair) {
          TT_UNROLL for (int i = 0; i < kAtOnce; ++i) {
            power[i] += k + i, power[i] -= power[i] >= radix ? radix : 0;
            even[i] = even[i].plus_times(sums[pair], own_roots[power[i]].real);
            odd[i] = odd[i].plus_times(gaps[pair], own_roots[power[i]].imag);
          }
        }
        TT_UNROLL for (int i = 0; i < kAtOnce; ++i) {
          const int low = k + i, high = radix - low;
          if (low > pairs) break;
          x[low * part] = j ? (even[i] + odd[i]) * roots[j * low * step] : even[i] + odd[i];
          x[high * part] = j ? (even[i] - odd[i]) * roots[j * high * step] : even[i] - odd[i];
        }
      }
    }
  }
}

template <int... kRadices, class T>
void split_by(int radix, Point<T>* points, int blocks, int length, const Complex<T>* roots,
              int step) {
  const bool unrolled =
      ((radix == kRadices && (split<kRadices>(points, blocks, length, roots, step), true)) || ...);
  if (!unrolled) split_widely(points, blocks, length, roots, step, radix);
}

// Decimation in frequency, depth first until a block fits in the L1 cache.
template <class T>
void transform(Point<T>* points, int length, const int* radix, const Complex<T>* roots, int step) {
  constexpr int kFitting = 16384 / sizeof(Point<T>);
  for (int blocks = 1; length > 1; blocks *= *radix++) {
    split_by<2, 3, 4, 5, 7, 11, 13>(*radix, points, blocks, length, roots, step);
    const bool fits = length <= kFitting;
    length /= *radix, step *= *radix;
    if (fits) continue;
    for (int k = 0; k < *radix; ++k) transform(points + k * length, length, radix + 1, roots, step);
    return;
  }
}

// Bluestein's convolution. Its inverse transform is done by conjugating before and after a forward
// one.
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

// A real signal's even and odd samples are one complex signal. Points k and length - k of its
// transform come from those of the real one's, and the other way round, with `root` turned by half.
template <class T, class Root>
TT_INLINE void exchange(Point<T>& point, Point<T>& mirror, Root root) {
  const Point<T> sum = point + mirror.conjugate();
  const Point<T> turned = ((point - mirror.conjugate()) * root).times_i();
  mirror = (sum - turned).conjugate(), point = sum + turned;
}

template <class T>
void from_half_spectrum(Point<T>* points, int length, const Complex<T>* roots) {
  points[0].imag = points[length].imag = Vector<T>{};
  for (int k = 0; 2 * k <= length; ++k) exchange(points[k], points[length - k], roots[k]);
}

template <class T>
TT_INLINE FirstLanes<T> up_to(int64 count) {
  return FirstLanes<T>(count < 0 ? 0 : count < kLanes<T> ? count : kLanes<T>);
}

// Of a real signal of odd length, whose samples lie two to a point.
template <class T>
void spread_samples(Point<T>* points, int length) {
  for (int k = length - 1; k >= 0; --k)
    points[k] = {k % 2 ? points[k / 2].imag : points[k / 2].real, Vector<T>{}};
}

template <class T>
void mirror_spectrum(Point<T>* points, int length) {
  points[0].imag = Vector<T>{};
  for (int k = 1; 2 * k < length; ++k) points[length - k] = points[k].conjugate();
}

// Loads and stores sequences that lie along rows. It moves `count` real numbers of each, two to a
// point.
template <class T>
struct RowMover {
  static constexpr int kStep = kLanes<T> / 2;

  void load(Point<T>* points, const T* from) const {
    for (int first = 0; 2 * first < count; first += kStep, from += kLanes<T>) {
      const FirstLanes<T> some = up_to<T>(count - 2 * first);
      Vector<T> square[kLanes<T>];
      TT_UNROLL for (int i = 0; i < kLanes<T>; ++i) {
        square[i] = some.load(from + (i < sequences ? i : 0) * count);
      }
      transpose<T>(square);
      TT_UNROLL for (int i = 0; i < kStep; ++i) {
        if (2 * (first + i) < count) points[first + i] = {square[2 * i], square[2 * i + 1]};
      }
    }
  }

  template <class Output>
  TT_INLINE void store(T* to, const Output& output) const {
    for (int first = 0; 2 * first < count; first += kStep, to += kLanes<T>) {
      Vector<T> square[kLanes<T>];
      TT_UNROLL for (int i = 0; i < kStep; ++i) {
        const Point<T> point = output(2 * (first + i) < count ? first + i : 0);
        square[2 * i] = point.real, square[2 * i + 1] = point.imag;
      }
      transpose<T>(square);
      const FirstLanes<T> some = up_to<T>(count - 2 * first);
      TT_UNROLL for (int i = 0; i < kLanes<T>; ++i) {
        if (i < sequences) some.store(to + i * count, square[i]);
      }
    }
  }

  int count;
  int64 sequences;
};

template <int kHalf>
struct Interleaved {
  static consteval int of(int lane, int lanes) {
    return lane / 2 + lane % 2 * lanes + kHalf * lanes / 2;
  }
};

// The same for complex sequences that are columns.
template <class T>
struct ColumnMover {
  void load(Point<T>* points, const T* from) const {
    for (int k = 0; 2 * k < count; ++k, from += 2 * inner) {
      prefetch_below(from);
      const Vector<T> a = low.load(from), b = high.load(from + kLanes<T>);
      points[k] = {shuffle<EvenLanes>(a, b), shuffle<OddLanes>(a, b)};
    }
  }

  template <class Output>
  TT_INLINE void store(T* to, const Output& output) const {
    for (int k = 0; 2 * k < count; ++k, to += 2 * inner) {
      prefetch_below(to);
      const Point<T> point = output(k);
      low.store(to, shuffle<Interleaved<0>>(point.real, point.imag));
      high.store(to + kLanes<T>, shuffle<Interleaved<1>>(point.real, point.imag));
    }
  }

  TT_INLINE void prefetch_below(const T* place) const {
    __builtin_prefetch(place + 16 * inner), __builtin_prefetch(place + 16 * inner + kLanes<T>);
  }

  int count;
  int64 sequences, inner;
  FirstLanes<T> low = up_to<T>(2 * sequences), high = up_to<T>(2 * sequences - kLanes<T>);
};

template <class T>
void transform_group(const FourierPlan& plan, const FourierSequences& sequences, int64 group,
                     void* room) {
  const int length = plan.length, samples = plan.halved ? 2 * length : length;
  const bool from_real = sequences.kind == Transform::RealToHalf;
  const bool to_real = sequences.kind == Transform::HalfToReal;
  auto* const points = static_cast<Point<T>*>(room);
  const auto* const roots = static_cast<const Complex<T>*>(plan.roots);

  const int64 inner = sequences.inner, groups = (inner - 1) / kLanes<T> + 1;
  const int64 first = group % groups * kLanes<T>, left = inner - first;
  // Calls `use` with what moves this group's sequences of one array, and with where they start.
  const auto reach = [&](bool real, bool in_rows, const auto& use) __attribute__((always_inline)) {
    const int count = real ? samples : 2 * (from_real || to_real ? samples / 2 + 1 : samples);
    const int64 start = group / groups * inner * count + first * (in_rows ? count : 2);
    if (in_rows) return use(RowMover<T>{count, left}, start);
    use(ColumnMover<T>{count, left, inner}, start);
  };
  const auto store = [&](const auto& point) {
    reach(to_real, sequences.output_in_rows, [&](const auto& mover, int64 start) {
      mover.store(static_cast<T*>(sequences.output) + start, point);
    });
  };

  reach(from_real, sequences.input_in_rows, [&](const auto& mover, int64 start) {
    mover.load(points, static_cast<const T*>(sequences.input) + start);
  });
  if (to_real)
    plan.halved ? from_half_spectrum(points, length, roots) : mirror_spectrum(points, length);
  if (from_real && !plan.halved) spread_samples(points, length);
  if (plan.convolution) {
    convolve(points, plan);
  } else {
    transform(points, length, plan.radices, roots, plan.halved ? 2 : 1);
  }
  // Point 0 is a sum of real numbers, but Bluestein's convolution leaves rounding noise in its
  // imaginary part.
  if (from_real && !plan.halved) points[0].imag = Vector<T>{};

  const auto result = [=, places = plan.places, scale = T(sequences.scale)](int k)
                          __attribute__((always_inline)) { return points[places[k]] * scale; };
  if (from_real && plan.halved) {
    store([=](int k) __attribute__((always_inline)) {
      Point<T> point = result(k < length ? k : 0), mirror = result(k ? length - k : 0);
      exchange(point, mirror, Complex<T>{-roots[k].real, -roots[k].imag});
      return point * T(0.5);
    });
  } else if (to_real && !plan.halved) {
    store([=](int k) __attribute__((always_inline)) {
      return Point<T>{result(2 * k).real, result(2 * k + 1 < length ? 2 * k + 1 : 0).real};
    });
  } else {
    store(result);
  }
}

// Up to a vector of neighbours in one sequence, a point to a lane.
template <class T>
struct Neighbours : ColumnMover<T> {
  explicit Neighbours(int64 count) : ColumnMover<T>{2, count, 0} {}

  TT_INLINE Point<T> load(const void* sequence, int64 first) const {
    Point<T> points;
    ColumnMover<T>::load(&points, static_cast<const T*>(sequence) + 2 * first);
    return points;
  }
  TT_INLINE void store(void* sequence, int64 first, Point<T> points) const {
    ColumnMover<T>::store(static_cast<T*>(sequence) + 2 * first, [&](int) { return points; });
  }
  TT_INLINE Point<T> load(const RootRun& roots, int64 first) const {
    return load(roots.own, first) * Complex<T>{T(roots.common.real), T(roots.common.imag)};
  }
};

template <class T>
void rotate(void* to, const void* from, const RootRun& roots) {
  for (int64 k = 0; k < roots.count; k += kLanes<T>) {
    const Neighbours<T> some(roots.count - k);
    some.store(to, k, some.load(from, k) * some.load(roots, k));
  }
}

struct Backwards {
  static consteval int of(int lane, int lanes) { return lanes - 1 - lane; }
};

template <class T>
void exchange_run(void* to, const void* from, int64 first, int64 length, const RootRun& roots,
                  double scale) {
  const Neighbours<T> all(kLanes<T>);
  const auto backwards = [](Point<T> x) {
    return Point<T>{shuffle<Backwards>(x.real, x.real), shuffle<Backwards>(x.imag, x.imag)};
  };
  for (int64 k = 0; k < roots.count; k += kLanes<T>) {
    const int64 opposite = length - (first + k) - (kLanes<T> - 1);
    Point<T> point = all.load(from, first + k), mirror = backwards(all.load(from, opposite));
    exchange(point, mirror, all.load(roots, k));
    all.store(to, opposite, backwards(mirror * T(scale)));
    all.store(to, first + k, point * T(scale));
  }
}

}  // namespace

Butterflies fourier_lanes(bool is_double) {
  return is_double ? Butterflies{kLanes<double>, transform_group<double>, rotate<double>,
                                 exchange_run<double>}
                   : Butterflies{kLanes<float>, transform_group<float>, rotate<float>,
                                 exchange_run<float>};
}

}  // namespace tt::cpu::TT_ISA
