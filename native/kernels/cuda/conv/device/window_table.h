// Pooling and resizing, from the tables of kernels/window_table.h.
#pragma once

#include "kernels/cuda/device/arithmetic.h"
#include "kernels/cuda/device/elements.h"

namespace tt::cuda {

struct PoolingWindow {
  int64 first, count, weights;
};

struct WindowSum {
  char* result;
  Rows input;
  const PoolingWindow* windows;
  const double* weights;  // null if all are 1
  Divisor outputs, inner;

  template <class T>
  TT_INLINE void each(int64 i) const {
    using Total = typename math::Choose<is_floating<T>, double, T>::Type;
    int64 outer = i;
    const int64 within = inner.split(outer);
    const PoolingWindow window = windows[outputs.split(outer)];
    const auto row = input[outer * inner.value + within];
    // Adding to -0 changes no value, not even -0.
    Total total = window.count ? -Total(0) : Total(0);
    for (int64 k = 0; k < window.count; ++k) {
      const Total x = read<T>(row[window.first + k]);
      total = wrapping_sum(total, weights ? Total(weights[window.weights + k] * x) : x);
    }
    store<T>(result + i * sizeof(T), total);
  }
};

struct WindowMax {
  struct Axis {
    const PoolingWindow* windows;
    Divisor outputs;
    int64 inputs, step;
  };
  char* values;
  int64* indices;  // optional
  const char* input;
  Axis x, y, z;

  template <class T>
  TT_INLINE void each(int64 i) const {
    int64 plane = i;
    const PoolingWindow wide = x.windows[x.outputs.split(plane)];
    const PoolingWindow high = y.windows[y.outputs.split(plane)];
    const PoolingWindow deep = z.windows[z.outputs.split(plane)];
    const T* elements = reinterpret_cast<const T*>(input) + plane * x.inputs * y.inputs * z.inputs;
    int64 place = (deep.first * y.inputs + high.first) * x.inputs + wide.first;
    T best = elements[place];
    for (int64 a = 0; a < deep.count; ++a) {
      for (int64 b = 0; b < high.count; ++b) {
        const int64 row = (deep.first + a * z.step) * y.inputs + high.first + b * y.step;
        TT_NO_UNROLL
        for (int64 c = 0, at = row * x.inputs + wide.first; c < wide.count; ++c, at += x.step) {
          if (const T next = elements[at]; next > best || next != next) best = next, place = at;
        }
      }
    }
    reinterpret_cast<T*>(values)[i] = best;
    if (indices) indices[i] = place;
  }
};

// Each input element adds up the gradients of the outputs whose maximum it was. The windows are
// inverted here: each belongs to an input, and lists the outputs that read it.
struct WindowMaxGradient {
  struct Axis {
    const PoolingWindow* windows;
    Divisor inputs;
    int64 outputs;
  };
  char* result;
  Elements grad, indices;
  Axis x, y, z;

  template <class T>
  TT_INLINE void each(int64 i) const {
    int64 plane = i;
    const PoolingWindow wide = x.windows[x.inputs.split(plane)];
    const PoolingWindow high = y.windows[y.inputs.split(plane)];
    const PoolingWindow deep = z.windows[z.inputs.split(plane)];
    const int64 place = i - plane * x.inputs.value * y.inputs.value * z.inputs.value;
    T total = 0;
    for (int64 a = deep.first; a < deep.first + deep.count; ++a) {
      for (int64 b = high.first; b < high.first + high.count; ++b) {
        const int64 first = ((plane * z.outputs + a) * y.outputs + b) * x.outputs + wide.first;
        TT_NO_UNROLL
        for (int64 at = first; at < first + wide.count; ++at) {
          if (read<int64>(indices[at]) == place) total += read<T>(grad[at]);
        }
      }
    }
    reinterpret_cast<T*>(result)[i] = total;
  }
};

}  // namespace tt::cuda
