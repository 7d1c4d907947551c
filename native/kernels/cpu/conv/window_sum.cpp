#include "kernels/cpu/conv/window_sum.h"

#include <algorithm>

#include "core/threads.h"
#include "kernels/cpu/copy.h"

namespace tt::cpu {
namespace {

// Longer float32 windows are summed in double precision.
constexpr int64 kLongestNarrowSum = 64;

template <class T, class Sum, bool kWeighted>
struct WindowSum {
  // `kLanes` sums at once, whose elements are `in_lane` and `out_lane` apart.
  template <int kLanes>
  [[gnu::always_inline]] void sum_lanes(T* out, int64 out_lane, const T* in, int64 in_lane,
                                        int64 tap_step, const WindowTable::Window& window) const {
    Sum sums[kLanes];
    // Adding to -0 changes no value, not even -0.
    const Sum start = window.count ? -Sum(0) : Sum(0);
#pragma GCC unroll 16
    for (int lane = 0; lane < kLanes; ++lane) sums[lane] = start;
    const T* tap = in + window.first * tap_step;
    for (int64 k = 0; k < window.count; ++k, tap += tap_step) {
      const Sum weight = kWeighted ? weights[window.weights + k] : 1;
#pragma GCC unroll 16
      for (int lane = 0; lane < kLanes; ++lane) sums[lane] += weight * tap[lane * in_lane];
    }
#pragma GCC unroll 16
    for (int lane = 0; lane < kLanes; ++lane) out[lane * out_lane] = T(sums[lane]);
  }

  // Along the last dim, several rows share each window's bookkeeping.
  template <int kRows>
  void sum_rows(int64 row, int64 begin, int64 end) const {
    for (int64 i = begin; i < end; ++i) {
      sum_lanes<kRows>(result + row * outputs + i, outputs, input + row * inputs, inputs, 1,
                       windows[i]);
    }
  }

  void sum_slice(int64 row, int64 i) const {
    T* out = result + (row * outputs + i) * inner;
    const T* in = input + row * inputs * inner;
    const WindowTable::Window window = windows[i];
    int64 j = 0;
    for (; j + 16 <= inner; j += 16) sum_lanes<16>(out + j, 1, in + j, 1, inner, window);
    for (; j + 4 <= inner; j += 4) sum_lanes<4>(out + j, 1, in + j, 1, inner, window);
    for (; j < inner; ++j) sum_lanes<1>(out + j, 1, in + j, 1, inner, window);
  }

  void run(int64 rows, int64 longest) const {
    constexpr int kRows = 4;
    const int64 groups = inner == 1 ? (rows + kRows - 1) / kRows : rows;
    const Grain grain = grain_for(longest * (inner == 1 ? kRows : inner));
    parallel_for(groups * outputs, grain, [&](int64 begin, int64 end) {
      const WindowSum own = *this;
      for (int64 group = begin / outputs; group * outputs < end; ++group) {
        const int64 from = std::max<int64>(begin - group * outputs, 0);
        const int64 to = std::min(end - group * outputs, outputs);
        if (inner > 1) {
          for (int64 i = from; i < to; ++i) own.sum_slice(group, i);
        } else if ((group + 1) * kRows <= rows) {
          own.template sum_rows<kRows>(group * kRows, from, to);
        } else {
          for (int64 row = group * kRows; row < rows; ++row)
            own.template sum_rows<1>(row, from, to);
        }
      }
    });
  }

  T* result;
  const T* input;
  const WindowTable::Window* windows;
  const Sum* weights;
  int64 inputs, outputs, inner;
};

template <class T, class Sum>
void sum_as(const Tensor& result, const Tensor& input, int64 dim, const WindowTable& window_table,
            int64 longest) {
  const int64 outputs = result.size(dim), inner = result.stride(dim);
  const std::vector<Sum> weights(window_table.weights.begin(), window_table.weights.end());
  const auto run = [&]<bool kWeighted>() {
    const WindowSum<T, Sum, kWeighted> sum{result.data<T>(),
                                           input.data<T>(),
                                           window_table.windows.data(),
                                           weights.data(),
                                           input.size(dim),
                                           outputs,
                                           inner};
    sum.run(result.numel() / (outputs * inner), longest);
  };
  if constexpr (is_floating<T>) {
    if (!weights.empty()) return run.template operator()<true>();
  }
  run.template operator()<false>();
}

}  // namespace

void sum_of_windows(const Tensor& result, const Tensor& input, int64 dim,
                    const WindowTable& window_table) {
  if (result.numel() == 0) return;
  int64 longest = 1;
  for (const WindowTable::Window& window : window_table.windows)
    longest = std::max(longest, window.count);
  const auto sum = input.dtype() == DType::Int64     ? sum_as<int64, int64>
                   : input.dtype() == DType::Float64 ? sum_as<double, double>
                   : longest > kLongestNarrowSum     ? sum_as<float, double>
                                                     : sum_as<float, float>;
  sum(result, packed(input), dim, window_table, longest);
}

}  // namespace tt::cpu
