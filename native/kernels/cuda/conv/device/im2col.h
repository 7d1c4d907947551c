// Between images of three spatial dims and their patches: (image, channel, tap, window).
#pragma once

#include "kernels/cuda/device/arithmetic.h"
#include "kernels/cuda/device/elements.h"

namespace tt::cuda {

// Through a tap, a window reads the image at window * stride + tap * dilation - padding.
struct PatchAxis {
  Divisor size, taps, windows, stride;
  int64 dilation, padding;
  int64 step;  // of the image, in bytes
};
inline constexpr int kPatchAxes = 3;

struct Im2Col {
  Elements patches, planes;
  PatchAxis axes[kPatchAxes];  // innermost first

  template <class T>
  TT_INLINE void each(int64 i) const {
    int64 plane = i, offset = 0, places[kPatchAxes];
    bool inside = true;
    TT_UNROLL
    for (int k = 0; k < kPatchAxes; ++k) {
      places[k] = axes[k].windows.split(plane) * axes[k].stride.value - axes[k].padding;
    }
    TT_UNROLL
    for (int k = 0; k < kPatchAxes; ++k) {
      const int64 place = places[k] + axes[k].taps.split(plane) * axes[k].dilation;
      inside &= uint64(place) < uint64(axes[k].size.value);
      offset += place * axes[k].step;
    }
    store<T>(patches[i], inside ? read<T>(planes[plane] + offset) : T{});
  }
};

// Each element of the contiguous images adds up the taps that fall on it.
struct Col2Im {
  char* images;
  const char* patches;
  Elements bias;  // optional; for each plane
  PatchAxis axes[kPatchAxes];

  // Calls `body(tap, window)`.
  template <class Body>
  TT_INLINE static void reaching(const PatchAxis& axis, int64 place, const Body& body) {
    TT_NO_UNROLL
    for (int64 tap = 0; tap < axis.taps.value; ++tap) {
      int64 window = place + axis.padding - tap * axis.dilation;
      if (window < 0) return;
      if (axis.stride.split(window) == 0 && window < axis.windows.value) body(tap, window);
    }
  }

  template <class T>
  TT_INLINE void each(int64 i) const {
    using W = Working<T>;
    const PatchAxis &x = axes[0], &y = axes[1], &z = axes[2];
    int64 plane = i;
    const int64 column = x.size.split(plane), row = y.size.split(plane),
                layer = z.size.split(plane);
    const int64 windows = x.windows.value * y.windows.value * z.windows.value;
    W total = bias ? convert<W>(read<T>(bias[plane])) : W{};
    reaching(z, layer, [&](int64 tap_z, int64 window_z) {
      reaching(y, row, [&](int64 tap_y, int64 window_y) {
        const int64 taps = ((plane * z.taps.value + tap_z) * y.taps.value + tap_y) * x.taps.value;
        const int64 first = (window_z * y.windows.value + window_y) * x.windows.value;
        reaching(x, column, [&](int64 tap, int64 window) {
          const int64 at = (taps + tap) * windows + first + window;
          total = wrapping_sum(total, convert<W>(read<T>(patches + at * sizeof(T))));
        });
      });
    });
    store<T>(images + i * sizeof(T), total);
  }
};

}  // namespace tt::cuda
