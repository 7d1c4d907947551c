#include "kernels/cpu/conv/plane_microkernel.h"

#include "kernels/cpu/simd/registers.h"

namespace tt::cpu::TT_ISA {
namespace {

using namespace registers;

template <class T>
struct Taps {
  Vector<T> at[3];
};

// Calls `body(offset, lanes in use, windows)` for each vector of outputs. It walks down a strip of
// columns, so the rows that windows share stay in registers. Spare lanes are zero.
template <int kStep, class T, class Body>
TT_INLINE void for_each_vector(const PlaneWindows<T>& windows, const Body& body) {
  constexpr int lanes = kLanes<T>;
  const auto [data, height, width, row_stride, top, left, step, rows, columns] = windows;
  for (int64 column = 0; column < columns; column += lanes) {
    const int64 count = least(lanes, columns - column), x = left + column * kStep;
    const auto range = [&](int64 shift, int64 needed) __attribute__((always_inline)) {
      return LaneRange<T>(-x - shift, least(windows.width - x - shift, needed));
    };
    const LaneRange<T> first = range(0, kStep * count), third = range(2, kStep * (count - 1) + 1);
    const LaneRange<T> second = kStep == 1 ? range(1, count) : range(lanes, 2 * count - lanes);
    const LaneRange<T> fourth = range(lanes + 2, 2 * count - 1 - lanes);
    const auto read = [&, data = data, height = height, row_stride = row_stride](int64 y)
                          __attribute__((always_inline)) -> Taps<T> {
      if (uint64(y) >= uint64(height)) return {};
      const T* from = data + y * row_stride + x;
      if constexpr (kStep == 1) {
        return {{first.load(from), second.load(from + 1), third.load(from + 2)}};
      } else {
        const Vector<T> low = first.load(from), high = second.load(from + lanes);
        return {{shuffle<EvenLanes>(low, high), shuffle<OddLanes>(low, high),
                 shuffle<EvenLanes>(third.load(from + 2), fourth.load(from + lanes + 2))}};
      }
    };
    const FirstLanes<T> some(count);
    Taps<T> upper = read(top), middle = kStep == 1 ? read(top + 1) : upper;
    for (int64 row = 0, y = top; row < rows; ++row, y += kStep) {
      if constexpr (kStep == 2) middle = read(y + 1);
      const Taps<T> lower = read(y + 2);
      const Taps<T> window[] = {upper, middle, lower};
      body(row * columns + column, some, window);
      upper = kStep == 1 ? middle : lower;
      middle = lower;
    }
  }
}

template <class T, class Body>
TT_INLINE void for_each_vector(const PlaneWindows<T>& windows, const Body& body) {
  windows.step == 1 ? for_each_vector<1>(windows, body) : for_each_vector<2>(windows, body);
}

template <class T>
void correlate(T* result, const PlaneWindows<T>& windows, const T* weights, T bias) {
  Vector<T> factors[kPlaneTaps];
  TT_UNROLL for (int k = 0; k < kPlaneTaps; ++k) factors[k] = splat(weights[k]);
  for_each_vector(windows, [&](int64 offset, FirstLanes<T> some, const Taps<T>* window)
                               __attribute__((always_inline)) {
                                 Vector<T> sum = splat(bias);
                                 TT_UNROLL for (int k = 0; k < kPlaneTaps; ++k) {
                                   sum = multiply_add(factors[k], window[k / 3].at[k % 3], sum);
                                 }
                                 some.store(result + offset, sum);
                               });
}

// One half of the lanes of a and b in turn.
template <int kHalf>
struct Interleaved {
  static consteval int of(int lane, int lanes) {
    return (kHalf * lanes + lane) / 2 + lane % 2 * lanes;
  }
};

// Along each axis, a window that starts at an even place meets inputs with its outer taps, and
// one that starts at an odd place with its middle tap.
template <class T>
void correlate_spread(T* result, const PlaneWindows<T>& windows, const T* weights, T bias) {
  constexpr int lanes = kLanes<T>;
  const auto [data, height, width, row_stride, top, left, step, rows, columns] = windows;
  Vector<T> factors[kPlaneTaps];
  TT_UNROLL for (int k = 0; k < kPlaneTaps; ++k) factors[k] = splat(weights[k]);
  const bool starts_odd = left & 1;
  for (int64 column = 0; column < columns; column += 2 * lanes) {
    const int64 x = (left + column + 1) >> 1, count = least(2 * lanes, columns - column);
    const LaneRange<T> near(-x, width - x), far(-x - 1, width - x - 1);
    const FirstLanes<T> low(least(count, lanes)), high(most(count - lanes, 0));
    for (int64 row = 0; row < rows; ++row) {
      Vector<T> outer = splat(bias), middle = outer;
      const auto add = [&](int64 y, const Vector<T>* taps) __attribute__((always_inline)) {
        const bool inside = uint64(y) < uint64(windows.height);
        const T* from = windows.data + (inside ? y * windows.row_stride : 0) + x;
        const Vector<T> a = inside ? near.load(from) : Vector<T>{},
                        b = inside ? far.load(from + 1) : Vector<T>{};
        outer = multiply_add(taps[2], b, multiply_add(taps[0], a, outer));
        middle = multiply_add(taps[1], starts_odd ? a : b, middle);
      };
      const int64 y = (top + row + 1) >> 1;
      if ((top + row) & 1) {
        add(y, factors + 3);
      } else {
        add(y, factors);
        add(y + 1, factors + 6);
      }
      const Vector<T> first = starts_odd ? middle : outer, second = starts_odd ? outer : middle;
      T* const to = result + row * columns + column;
      low.store(to, shuffle<Interleaved<0>>(first, second));
      if (count > lanes) high.store(to + lanes, shuffle<Interleaved<1>>(first, second));
    }
  }
}

template <class T>
void accumulate(T* sums, const PlaneWindows<T>& windows, const T* grad) {
  Vector<T> own[kPlaneTaps] = {};
  for_each_vector(windows, [&](int64 offset, FirstLanes<T> some, const Taps<T>* window)
                               __attribute__((always_inline)) {
                                 const Vector<T> factors = some.load(grad + offset);
                                 TT_UNROLL for (int k = 0; k < kPlaneTaps; ++k) {
                                   own[k] = multiply_add(factors, window[k / 3].at[k % 3], own[k]);
                                 }
                               });
  TT_UNROLL for (int k = 0; k < kPlaneTaps; ++k, sums += kLanes<T>)
      store(sums, load(sums) + own[k]);
}

}  // namespace

template <class T>
const PlaneMicrokernels<T>& plane_microkernels() {
  static constexpr PlaneMicrokernels<T> routines{correlate<T>, correlate_spread<T>, accumulate<T>};
  return routines;
}
template const PlaneMicrokernels<float>& plane_microkernels();
template const PlaneMicrokernels<double>& plane_microkernels();

}  // namespace tt::cpu::TT_ISA
