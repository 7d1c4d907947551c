#include "kernels/cpu/conv/grid_microkernel.h"

#include "kernels/cpu/conv/simd/grid_taps.h"

namespace tt::cpu::TT_ISA {
namespace {

using namespace grid;
using namespace registers;

template <class T>
using Square = Vector<T>[kLanes<T>];
// For each tap and point, the sum over the channels of the pixel times the point's value.
template <class T>
using Dots = T[kMostTaps][kBlock];

template <class T>
TT_INLINE Vector<T> load_some(const T* from, int64 count) {
  return count >= kLanes<T> ? load(from) : FirstLanes<T>(count).load(from);
}

template <class T>
TT_INLINE void store_some(T* to, int64 count, Vector<T> vector) {
  count >= kLanes<T> ? store(to, vector) : FirstLanes<T>(count).store(to, vector);
}

// The corner of a matrix that has that many rows and columns, with a vector for each column.
template <class T>
TT_INLINE void load_columns(Square<T>& square, const T* from, int64 stride, int64 rows,
                            int64 columns) {
  TT_UNROLL for (int i = 0; i < kLanes<T>; ++i) {
    square[i] = i < rows ? load_some(from + i * stride, columns) : Vector<T>{};
  }
  transpose<T>(square);
}

template <class T>
TT_INLINE void store_columns(T* to, int64 stride, int64 rows, int64 columns, Square<T>& square) {
  transpose<T>(square);
  TT_UNROLL for (int i = 0; i < kLanes<T>; ++i) {
    if (i < rows) store_some(to + i * stride, columns, square[i]);
  }
}

// Each of the two layouts has the three passes, for the `count` points whose values start at
// `values`. This one works on the image as it is.
template <class T>
struct Planes {
  const GridPiece<T>& piece;

  int32 elsewhere() const { return 0; }
  void prepare(GridPass pass) const {
    if (pass != GridPass::Spread) return;
    __builtin_memset(piece.image, 0, piece.channels * piece.pixels * sizeof(T));
  }
  void finish(GridPass) const {}

  // One tap of a vector of points.
  template <int... kLane>
  TT_INLINE static Vector<T> read(const T* plane, const Taps<T>& taps, int tap, int at,
                                  std::integer_sequence<int, kLane...>) {
    const Vector<T> found = {plane[taps.pixels[tap][at + kLane]]...};
    return Vector<T>(Vector<math::SignedBits<T>>(found) & load(taps.inside[tap] + at));
  }
  static constexpr auto kEachLane = std::make_integer_sequence<int, kLanes<T>>();

  void sample(const Taps<T>& taps, T* values, int count) const {
    for (int64 channel = 0; channel < piece.channels; ++channel) {
      const T* plane = piece.image + channel * piece.pixels;
      for (int at = 0; at < count; at += kLanes<T>) {
        Vector<T> sum = {};
        for (int tap = 0; tap < taps.count; ++tap) {
          sum = multiply_add(load(taps.weights[tap] + at), read(plane, taps, tap, at, kEachLane),
                             sum);
        }
        store_some(values + channel * piece.values_stride + at, count - at, sum);
      }
    }
  }

  void spread(const Taps<T>& taps, const T* values, int count) const {
    for (int64 channel = 0; channel < piece.channels; ++channel) {
      T* plane = piece.image + channel * piece.pixels;
      for (int i = 0; i < count; ++i) {
        const T value = values[channel * piece.values_stride + i];
        for (int tap = 0; tap < taps.count; ++tap) {
          if (!taps.inside[tap][i]) continue;
          T& sum = plane[taps.pixels[tap][i]];
          sum = math::mul_add(taps.weights[tap][i], value, sum);
        }
      }
    }
  }

  void multiply(Dots<T>& dots, const Taps<T>& taps, const T* values, int count) const {
    __builtin_memset(dots, 0, taps.count * sizeof dots[0]);
    for (int64 channel = 0; channel < piece.channels; ++channel) {
      const T* plane = piece.image + channel * piece.pixels;
      for (int at = 0; at < count; at += kLanes<T>) {
        const Vector<T> value = load_some(values + channel * piece.values_stride + at, count - at);
        for (int tap = 0; tap < taps.count; ++tap) {
          T* dot = dots[tap] + at;
          store(dot, multiply_add(value, read(plane, taps, tap, at, kEachLane), load(dot)));
        }
      }
    }
  }
};

// The channels are in groups, and a group has a vector for each pixel. One more, which is zero or
// ignored, stands for all that is outside.
template <class T>
struct Interleaved {
  static constexpr int lanes = kLanes<T>;
  const GridPiece<T>& piece;

  int32 elsewhere() const { return int32(piece.pixels); }
  T* group_of(int64 channel) const { return piece.interleaved + channel * (piece.pixels + 1); }

  void prepare(GridPass pass) const {
    const int64 pixels = piece.pixels, channels = piece.channels;
    for (int64 channel = 0; channel < channels; channel += lanes) {
      T* group = group_of(channel);
      store(group + pixels * lanes, Vector<T>{});
      if (pass == GridPass::Spread) {
        __builtin_memset(group, 0, pixels * lanes * sizeof(T));
        continue;
      }
      const T* planes = piece.image + channel * pixels;
      for (int64 at = 0; at < pixels; at += lanes) {
        Square<T> square;
        load_columns(square, planes + at, pixels, channels - channel, pixels - at);
        TT_UNROLL for (int i = 0; i < lanes; ++i) {
          if (at + i < pixels) store(group + (at + i) * lanes, square[i]);
        }
      }
    }
  }

  void finish(GridPass pass) const {
    if (pass != GridPass::Spread) return;
    const int64 pixels = piece.pixels, channels = piece.channels;
    for (int64 channel = 0; channel < channels; channel += lanes) {
      const T* group = group_of(channel);
      T* planes = piece.image + channel * pixels;
      for (int64 at = 0; at < pixels; at += lanes) {
        Square<T> square;
        TT_UNROLL for (int i = 0; i < lanes; ++i) {
          square[i] = at + i < pixels ? load(group + (at + i) * lanes) : Vector<T>{};
        }
        store_columns(planes + at, pixels, channels - channel, pixels - at, square);
      }
    }
  }

  void sample(const Taps<T>& taps, T* values, int count) const {
    const int64 stride = piece.values_stride, channels = piece.channels;
    for (int64 channel = 0; channel < channels; channel += lanes) {
      const T* group = group_of(channel);
      for (int at = 0; at < count; at += lanes) {
        Square<T> sums = {};
        for (int tap = 0; tap < taps.count; ++tap) {
          TT_UNROLL for (int i = 0; i < lanes; ++i) {
            const T* pixel = group + int64(taps.pixels[tap][at + i]) * lanes;
            sums[i] = multiply_add(splat(taps.weights[tap][at + i]), load(pixel), sums[i]);
          }
        }
        store_columns(values + channel * stride + at, stride, channels - channel, count - at, sums);
      }
    }
  }

  void spread(const Taps<T>& taps, const T* values, int count) const {
    const int64 stride = piece.values_stride, channels = piece.channels;
    const int tap_count = taps.count;
    for (int64 channel = 0; channel < channels; channel += lanes) {
      T* group = group_of(channel);
      for (int at = 0; at < count; at += lanes) {
        Square<T> points;  // zero beyond `count`
        load_columns(points, values + channel * stride + at, stride, channels - channel,
                     count - at);
        for (int tap = 0; tap < tap_count; ++tap) {
          TT_UNROLL for (int i = 0; i < lanes; ++i) {
            T* pixel = group + int64(taps.pixels[tap][at + i]) * lanes;
            store(pixel, multiply_add(splat(taps.weights[tap][at + i]), points[i], load(pixel)));
          }
        }
      }
    }
  }

  void multiply(Dots<T>& dots, const Taps<T>& taps, const T* values, int count) const {
    const int64 stride = piece.values_stride, channels = piece.channels;
    for (int at = 0; at < count; at += lanes) {
      Square<T> sums[kMostTaps];
      for (int64 channel = 0; channel < channels; channel += lanes) {
        const T* group = group_of(channel);
        Square<T> points;
        load_columns(points, values + channel * stride + at, stride, channels - channel,
                     count - at);
        for (int tap = 0; tap < taps.count; ++tap) {
          TT_UNROLL for (int i = 0; i < lanes; ++i) {
            const T* pixel = group + int64(taps.pixels[tap][at + i]) * lanes;
            sums[tap][i] =
                multiply_add(points[i], load(pixel), channel ? sums[tap][i] : Vector<T>{});
          }
        }
      }
      for (int tap = 0; tap < taps.count; ++tap) {
        Square<T> square;
        TT_UNROLL for (int i = 0; i < lanes; ++i) square[i] = sums[tap][i];
        transpose<T>(square);
        TT_UNROLL for (int i = 1; i < lanes; ++i) square[0] += square[i];
        store(dots[tap] + at, square[0]);
      }
    }
  }
};

template <class T, class Layout>
void write_slopes(const Layout& layout, Taps<T>& taps, int64 first, int count) {
  const GridPiece<T>& piece = layout.piece;
  alignas(64) Dots<T> dots;
  for (int axis = 0; axis < piece.dims; ++axis) {
    find_taps(taps, piece, first, count, axis, layout.elsewhere());
    if (axis == 0) layout.multiply(dots, taps, piece.values + first, count);
    alignas(64) T slopes[kBlock];
    for (int at = 0; at < count; at += kLanes<T>) {
      Vector<T> sum = {};
      for (int tap = 0; tap < taps.count; ++tap) {
        sum = multiply_add(load(taps.weights[tap] + at), load(dots[tap] + at), sum);
      }
      store(slopes + at, sum);
    }
    for (int i = 0; i < count; ++i) piece.slopes[(first + i) * piece.dims + axis] = slopes[i];
  }
}

template <class T, class Layout>
void run_blocks(GridPass pass, const Layout& layout) {
  const GridPiece<T>& piece = layout.piece;
  Taps<T> taps;
  layout.prepare(pass);
  for (int64 first = 0; first < piece.points; first += kBlock) {
    const int count = int(piece.points - first < kBlock ? piece.points - first : kBlock);
    if (pass == GridPass::Slopes) {
      write_slopes(layout, taps, first, count);
      continue;
    }
    find_taps(taps, piece, first, count, -1, layout.elsewhere());
    pass == GridPass::Sample ? layout.sample(taps, piece.values + first, count)
                             : layout.spread(taps, piece.values + first, count);
  }
  layout.finish(pass);
}

}  // namespace

int64 grid_vector_bytes() { return TT_VECTOR_BYTES; }

template <class T>
void run_grid_piece(GridPass pass, const GridPiece<T>& piece) {
  piece.interleaved ? run_blocks<T>(pass, Interleaved<T>{piece})
                    : run_blocks<T>(pass, Planes<T>{piece});
}

template void run_grid_piece(GridPass, const GridPiece<float>&);
template void run_grid_piece(GridPass, const GridPiece<double>&);

}  // namespace tt::cpu::TT_ISA
