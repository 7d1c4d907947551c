#include "kernels/cpu/conv/window_microkernel.h"

#include "kernels/cpu/simd/loop.h"
#include "kernels/cpu/simd/registers.h"

namespace tt::cpu::TT_ISA {
namespace {

using namespace registers;

template <class T>
void stage(Matrix<T> staged, Matrix<const T> from, int64 rows, Segments segments) {
  constexpr int lanes = kLanes<T>;
  const auto each = [&](auto copy) __attribute__((always_inline)) {
    for (int64 row = 0; row < rows; ++row) {
      for (int64 i = 0; i < segments.count; ++i) {
        const Segment segment = segments.items[i];
        copy(&staged(row, 0) + segment.staged, &from(row, 0) + segment.tensor, segment.count);
      }
    }
  };
  if (segments.step == 1) {
    each([](T* to, const T* from, int64 count) {
      for (; count > lanes; count -= lanes, to += lanes, from += lanes) store(to, load(from));
      const FirstLanes<T> tail(count);
      tail.store(to, tail.load(from));
    });
  } else if (segments.step == 2) {
    each([](T* to, const T* from, int64 count) {
      for (; count > lanes; count -= lanes, to += lanes, from += 2 * lanes) {
        store(to, shuffle<EvenLanes>(load(from), load(from + lanes)));
      }
      const int64 span = 2 * count - 1;
      const Vector<T> low = FirstLanes<T>(least(span, lanes)).load(from);
      const Vector<T> high = span > lanes ? FirstLanes<T>(span - lanes).load(from + lanes) : low;
      FirstLanes<T>(count).store(to, shuffle<EvenLanes>(low, high));
    });
  } else {
    each([step = segments.step](T* to, const T* from, int64 count) {
      TT_INDEPENDENT for (int64 i = 0; i < count; ++i) to[i] = from[i * step];
    });
  }
}

// Each lane of one half, twice.
template <int kHalf>
struct Doubled {
  static consteval int of(int lane, int lanes) { return (kHalf * lanes + lane) / 2; }
};

template <class T>
[[gnu::noinline]] void scatter(T* to, int64 step, Vector<T> values, int64 count) {
#if TT_VECTOR_BYTES == 64
  if (step == 2) {
    constexpr int lanes = kLanes<T>;
    FirstLanes<T>(least(2 * count, lanes)).store_even(to, shuffle<Doubled<0>>(values, values));
    FirstLanes<T>(most(2 * count - lanes, 0))
        .store_even(to + lanes, shuffle<Doubled<1>>(values, values));
    return;
  }
#endif
  for (int64 i = 0; i < count; ++i) to[i * step] = values[i];
}

template <class T, int kChannels>
void correlate_channels(Matrix<T> result, const Windows<T>& windows, Matrix<const T> weights,
                        const int64* places, const T* bias) {
  constexpr int kAtOnce = 4;
  const auto [outputs, count, step] = windows.outputs;
  for (int64 first = 0; first < count; first += kAtOnce) {
    const T* starts[kAtOnce];
    Vector<T> sums[kAtOnce][kChannels];
    TT_UNROLL for (int i = 0; i < kAtOnce; ++i) {
      starts[i] = windows.data + outputs[least(first + i, count - 1)].staged;
      TT_UNROLL for (int c = 0; c < kChannels; ++c) sums[i][c] = splat(bias ? bias[c] : T(0));
    }
    for (int64 k = 0; k < windows.depth; ++k) {
      Vector<T> factors[kChannels];
      TT_UNROLL for (int c = 0; c < kChannels; ++c) factors[c] = splat((&weights(c, 0))[places[k]]);
      TT_UNROLL for (int i = 0; i < kAtOnce; ++i) {
        const Vector<T> values = load_once(starts[i] + windows.terms[k]);
        TT_UNROLL for (int c = 0; c < kChannels; ++c) {
          sums[i][c] = multiply_add(factors[c], values, sums[i][c]);
        }
      }
    }
    TT_UNROLL for (int i = 0; i < kAtOnce; ++i) {
      const Segment output = outputs[least(first + i, count - 1)];
      const FirstLanes<T> some(output.count);
      TT_UNROLL for (int c = 0; c < kChannels; ++c) {
        T* to = &result(c, 0) + output.tensor;
        step == 1 ? some.store(to, sums[i][c]) : scatter(to, step, sums[i][c], output.count);
      }
    }
  }
}

template <class T>
void correlate(Matrix<T> result, Windows<T> windows, Matrix<const T> weights, const int64* places,
               const T* bias, int64 channels) {
  constexpr int kMost = TT_VECTOR_BYTES == 64 ? 4 : 3;
  for (int64 c = 0, taken; c < channels; c += taken) {
    taken = even_block(channels - c, kMost);
    const auto some = taken == 1   ? correlate_channels<T, 1>
                      : taken == 2 ? correlate_channels<T, 2>
                      : taken == 3 ? correlate_channels<T, 3>
                                   : correlate_channels<T, kMost>;
    some(result.from(c, 0), windows, weights.from(c, 0), places, bias ? bias + c : nullptr);
  }
}

template <class T>
void accumulate(Matrix<T> weights, Windows<T> windows, Matrix<const T> grad, int64 channels) {
  constexpr int kAtOnce = 9;  // a 3 x 3 window
  for (int64 first = 0; first < windows.depth; first += kAtOnce) {
    const T* terms[kAtOnce];
    TT_UNROLL for (int k = 0; k < kAtOnce; ++k) {
      terms[k] = windows.data + windows.terms[least(first + k, windows.depth - 1)];
    }
    for (int64 c = 0; c < channels; ++c) {
      Vector<T> sums[kAtOnce] = {};
      for (int64 i = 0; i < windows.outputs.count; ++i) {
        const Segment output = windows.outputs.items[i];
        const FirstLanes<T> some(output.count);
        const Vector<T> factors = some.load(&grad(c, 0) + output.tensor);
        TT_UNROLL for (int k = 0; k < kAtOnce; ++k) {
          sums[k] = multiply_add(factors, some.load(terms[k] + output.staged), sums[k]);
        }
      }
      TT_UNROLL for (int k = 0; k < kAtOnce; ++k) {
        if (first + k < windows.depth) weights(c, first + k) += sum_of_lanes<T>(sums[k]);
      }
    }
  }
}

template <class T>
void correlate_pixels(T* result, Pixels<T> pixels, const T* weights, const int64* places,
                      const T* bias) {
  constexpr int kAtOnce = 7, lanes = kLanes<T>;
  for (int64 first = 0; first < pixels.count; first += kAtOnce) {
    const T* starts[kAtOnce];
    Vector<T> sums[kAtOnce];
    TT_UNROLL for (int i = 0; i < kAtOnce; ++i) {
      starts[i] = pixels.data + pixels.positions[least(first + i, pixels.count - 1)] * lanes;
      sums[i] = load(bias);
    }
    for (int64 k = 0; k < pixels.depth; ++k) {
      const Vector<T> factors = load(weights + places[k] * lanes);
      TT_UNROLL for (int i = 0; i < kAtOnce; ++i) {
        sums[i] = multiply_add(factors, load(starts[i] + pixels.terms[k] * lanes), sums[i]);
      }
    }
    TT_UNROLL for (int i = 0; i < kAtOnce; ++i)
        store(result + least(first + i, pixels.count - 1) * lanes, sums[i]);
  }
}

template <class T>
void accumulate_pixels(T* weights, Pixels<T> pixels, const T* grad) {
  constexpr int kAtOnce = 9, lanes = kLanes<T>;
  for (int64 first = 0; first < pixels.depth; first += kAtOnce) {
    const T* terms[kAtOnce];
    Vector<T> sums[kAtOnce] = {};
    TT_UNROLL for (int k = 0; k < kAtOnce; ++k) {
      terms[k] = pixels.data + pixels.terms[least(first + k, pixels.depth - 1)] * lanes;
    }
    for (int64 i = 0; i < pixels.count; ++i) {
      const Vector<T> factors = load(grad + i * lanes);
      TT_UNROLL for (int k = 0; k < kAtOnce; ++k) {
        sums[k] = multiply_add(factors, load(terms[k] + pixels.positions[i] * lanes), sums[k]);
      }
    }
    TT_UNROLL for (int k = 0; k < kAtOnce; ++k) {
      T* to = weights + (first + k) * lanes;
      if (first + k < pixels.depth) store(to, load(to) + sums[k]);
    }
  }
}

}  // namespace

template <class T>
const WindowMicrokernels<T>& window_microkernels() {
  static constexpr WindowMicrokernels<T> routines{stage<T>, correlate<T>, accumulate<T>,
                                                  correlate_pixels<T>, accumulate_pixels<T>};
  return routines;
}
template const WindowMicrokernels<float>& window_microkernels();
template const WindowMicrokernels<double>& window_microkernels();
template const WindowMicrokernels<int64>& window_microkernels();

}  // namespace tt::cpu::TT_ISA
