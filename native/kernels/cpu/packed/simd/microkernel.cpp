#include "kernels/cpu/packed/microkernel.h"

#include "kernels/cpu/simd/registers.h"

namespace tt::cpu::TT_ISA {
namespace {

using namespace registers;
using V = Vector<float>;

constexpr int kLanesOfV = kLanes<float>;
constexpr int kPanelVectors = kCount / 8;
constexpr int kWidth = kPanelVectors * kLanesOfV;

// The compiler would otherwise work out every address of a tile in advance, and spill them all.
template <class T>
TT_INLINE T* opaque(T* pointer) {
  asm("" : "+r"(pointer));
  return pointer;
}

#define TT_LAMBDA(...) [&](__VA_ARGS__) __attribute__((always_inline))

// A tile of the result in registers. With `kRagged` its last vector is only partly in the result.
template <int kRows, int kVectors, bool kRagged>
struct Tile {
  TT_INLINE Tile(V start, int64 last_lanes) : last(last_lanes) {
    each(TT_LAMBDA(V & sum, int, int) { sum = start; });
  }

  template <class Body>
  TT_INLINE void each(const Body& body) {
    TT_UNROLL for (int i = 0; i < kRows; ++i) {
      TT_UNROLL for (int j = 0; j < kVectors; ++j) body(sums[i][j], i, j);
    }
  }
  TT_INLINE V read(const float* row, int j) const {
    const float* from = row + j * kLanesOfV;
    return kRagged && j == kVectors - 1 ? last.load(from) : load(from);
  }
  template <class Body>
  TT_INLINE void with_columns(const float* values, int64 column, const Body& body) {
    if (!values) return;
    TT_UNROLL for (int j = 0; j < kVectors; ++j) {
      const V value = read(values + column, j);
      TT_UNROLL for (int i = 0; i < kRows; ++i) body(sums[i][j], value);
    }
  }

  TT_INLINE void add(const float* row, int64 stride) {
    TT_UNROLL for (int i = 0; i < kRows; ++i, row = opaque(row + stride)) {
      TT_UNROLL for (int j = 0; j < kVectors; ++j) sums[i][j] += read(row, j);
    }
  }
  // `corner` is the tile's place in the whole result, in elements.
  TT_INLINE void finish(const Finish& finish, int64 corner, int64 stride, int64 column) {
    with_columns(finish.bias, column, TT_LAMBDA(V & sum, V value) { sum += value; });
    with_columns(finish.mean, column, TT_LAMBDA(V & sum, V value) { sum -= value; });
    with_columns(finish.scale, column, TT_LAMBDA(V & sum, V value) { sum *= value; });
    with_columns(finish.shift, column, TT_LAMBDA(V & sum, V value) { sum += value; });
    if (finish.residual) add(finish.residual + corner, stride);
    if (!finish.clamps) return;
    const V low = splat(finish.low), high = splat(finish.high);
    each(TT_LAMBDA(V & sum, int, int) {
      sum = low > sum ? low : sum;
      sum = high < sum ? high : sum;
    });
  }
  TT_INLINE void write(float* row, int64 stride) {
    TT_UNROLL for (int i = 0; i < kRows; ++i, row = opaque(row + stride)) {
      TT_UNROLL for (int j = 0; j < kVectors; ++j) {
        float* to = row + j * kLanesOfV;
        kRagged&& j == kVectors - 1 ? last.store(to, sums[i][j]) : store(to, sums[i][j]);
      }
    }
  }

  V sums[kRows][kVectors];
  FirstLanes<float> last;
};

// Tiles of one size, side by side. `row` and `column` count from the block's corner.
struct Strip {
  int64 row, column, tiles, last_lanes;
};

// Calls `body(tile, its corner in the whole result, its column there)` on each, and stores it.
template <class AnyTile, class Body>
TT_INLINE void fill_strip(const ResultBlock& block, const Strip& strip, float start,
                          const Body& body) {
  int64 column = block.column + strip.column;
  const int64 line = (block.row + strip.row) * block.stride, end = column + strip.tiles * kWidth;
  for (; column < end; column += kWidth) {
    AnyTile tile(splat(start), strip.last_lanes);
    body(tile, line + column, column);
    tile.write(block.data + line + column, block.stride);
  }
}

// `Body::run<Tile>` for each size of tile.
template <class Body, class = std::make_integer_sequence<int, 2 * kPanelRows * kPanelVectors>>
struct StripRoutines;
template <class Body, int... kIndex>
struct StripRoutines<Body, std::integer_sequence<int, kIndex...>> {
  static constexpr decltype(&Body::template run<1, 1, false>) entries[] = {
      Body::template run<kIndex / 2 % kPanelRows + 1, kIndex / 2 / kPanelRows + 1, kIndex % 2>...};

  // Runs the tiles that cover so many rows and columns from (row, column).
  template <class... Rest>
  TT_INLINE static void run(int64 row, int64 rows, int64 column, int64 columns,
                            const Rest&... rest) {
    const auto routine = [&](int64 vectors, bool ragged) {
      return entries[2 * ((vectors - 1) * kPanelRows + rows - 1) + ragged];
    };
    const int64 whole = columns / kWidth, left = columns % kWidth;
    if (whole) routine(kPanelVectors, false)({row, column, whole, kLanesOfV}, rest...);
    if (!left) return;
    const int64 vectors = blocks_in(left, kLanesOfV), last_lanes = left - (vectors - 1) * kLanesOfV;
    routine(vectors, last_lanes < kLanesOfV)({row, column + whole * kWidth, 1, last_lanes},
                                             rest...);
  }
};

// A tile of very few rows cannot keep the multipliers busy, so the last ones share evenly.
TT_INLINE int64 rows_of_next_tile(int64 left) {
  if (left > 3 * kPanelRows) return kPanelRows;
  return left > 2 * kPanelRows ? (left + 2) / 3 : left > kPanelRows ? (left + 1) / 2 : left;
}

// Where to prefetch, in bytes from the panel that is being read, and how that moves with the depth.
struct Prefetch {
  int64 distance, step;
};

struct Multiply {
  template <int kRows, int kVectors, bool kRagged>
  static void run(const Strip& strip, const PanelProduct& product, const Prefetch& prefetch) {
    const float* left[kRows];
    TT_UNROLL for (int i = 0; i < kRows; ++i) {
      left[i] = product.left + product.row_offsets[strip.row + i];
    }
    const float* next_panel = product.panels + strip.column / kWidth * product.panel_stride;
    using Sums = Tile<kRows, kVectors, kRagged>;
    fill_strip<Sums>(
        product.result, strip, 0, TT_LAMBDA(Sums & tile, int64 corner, int64 column) {
          const float* panel = next_panel;
          next_panel += product.panel_stride;
          std::uintptr_t ahead = reinterpret_cast<std::uintptr_t>(panel) + prefetch.distance;
          const int64 step = prefetch.step;
          const DepthRun* run = product.runs;
          do {
            int64 k = run->offset;
            const int64 end = k + run->length;
            do {
              __builtin_prefetch(reinterpret_cast<const void*>(ahead), 0, 2);
              V across[kVectors];
              TT_UNROLL for (int j = 0; j < kVectors; ++j) across[j] =
                  load_once(panel + j * kLanesOfV);
              TT_UNROLL for (int i = 0; i < kRows; ++i) {
                const V factor = splat(left[i][k]);
                TT_UNROLL for (int j = 0; j < kVectors; ++j) {
                  tile.sums[i][j] = multiply_add(factor, across[j], tile.sums[i][j]);
                }
              }
              panel += kWidth, ahead += step;
            } while (++k != end);
          } while (++run != product.runs + product.run_count);
          if (product.accumulates) tile.add(product.result.data + corner, product.result.stride);
          if (product.finish) tile.finish(*product.finish, corner, product.result.stride, column);
        });
  }
};

// As many panels as fit in the L1 cache meet all the rows. Meanwhile the next ones are prefetched,
// evenly, since weights usually come from main memory.
void multiply(const PanelProduct& product) {
  constexpr int64 kCachedBytes = 16384, kRowBytes = kWidth * sizeof(float);
  const int64 rows = product.result.rows, columns = product.result.columns;
  const int64 together = most(kCachedBytes / (product.depth * kRowBytes), 1);
  const int64 step = least(blocks_in(kRowBytes, blocks_in(rows, kPanelRows)), 64);
  for (int64 column = 0; column < columns; column += together * kWidth) {
    const int64 some = least(together * kWidth, columns - column);
    const float* panels = product.panels + column / kWidth * product.panel_stride;
    const float* next =
        column + some < columns ? panels + together * product.panel_stride : product.upcoming;
    Prefetch prefetch{
        int64(reinterpret_cast<std::uintptr_t>(next) - reinterpret_cast<std::uintptr_t>(panels)),
        step};
    for (int64 row = 0, count; row < rows;
         row += count, prefetch.distance += step * product.depth) {
      count = rows_of_next_tile(rows - row);
      StripRoutines<Multiply>::run(row, count, column, some, product, prefetch);
    }
  }
}

template <class Body, class... Rest>
TT_INLINE void for_each_strip(const ResultBlock& block, const Rest&... rest) {
  for (int64 row = 0, count; row < block.rows; row += count) {
    count = rows_of_next_tile(block.rows - row);
    StripRoutines<Body>::run(row, count, 0, block.columns, rest...);
  }
}

// Makes every tile from those of three rows and of one, which saves build time where the size of a
// tile matters little.
template <class Body, int kVectors, bool kRagged, class... Rest>
[[gnu::noinline]] void run_in_threes(Strip strip, int64 rows, const Rest&... rest) {
  for (; rows >= 3; rows -= 3, strip.row += 3) {
    Body::template run<3, kVectors, kRagged>(strip, rest...);
  }
  for (; rows > 0; --rows, ++strip.row) Body::template run<1, kVectors, kRagged>(strip, rest...);
}

template <class Body, class... Rest>
struct InThrees {
  template <int kRows, int kVectors, bool kRagged>
  static void run(const Strip& strip, const Rest&... rest) {
    run_in_threes<Body, kVectors, kRagged>(strip, kRows, rest...);
  }
};

// Calls `body(sum, pixel's vector, tap, j)` for each tap in turn.
template <int kRows, int kVectors, bool kRagged, class Body>
TT_INLINE void for_each_tap(Tile<kRows, kVectors, kRagged>& tile, const WindowRow& windows,
                            int64 row, int64 column, const Body& body) {
  const int64 step = windows.step;
  const float* const* first = windows.pixels + row * step;
  for (int64 tap = 0; tap < windows.tap_count; ++tap) {
    const float* const* pixel = first + windows.taps[tap];
    TT_UNROLL for (int i = 0; i < kRows; ++i, pixel = opaque(pixel + step)) {
      TT_UNROLL for (int j = 0; j < kVectors; ++j)
          body(tile.sums[i][j], tile.read(*pixel + column, j), tap, j);
    }
  }
}

// As `for_each_tap` would add them, but neighbouring windows share each pixel that is loaded.
template <int kTaps, int kStep, int kRows, int kVectors>
TT_INLINE void add_sliding_windows(Tile<kRows, kVectors, false>& tile, const WindowRow& windows,
                                   int64 row, int64 column, const float* weights) {
  const int64 stride = windows.result.stride;
  for (int64 tap = 0; tap < windows.tap_count; tap += kTaps) {
    const float* const* pixels = windows.pixels + windows.taps[tap] + row * kStep;
    TT_UNROLL for (int j = 0; j < kVectors; ++j) {
      const int64 channel = column + j * kLanesOfV;
      const float* weight = opaque(weights + tap * stride + channel);
      V factors[kTaps];
      TT_UNROLL for (int t = 0; t < kTaps; ++t) factors[t] = load_once(weight + t * stride);
      TT_UNROLL for (int x = 0; x < (kRows - 1) * kStep + kTaps; ++x) {
        const V pixel = load_once(pixels[x] + channel);
        TT_UNROLL for (int t = 0; t < kTaps; ++t) {
          const int i = (x - t) / kStep;
          if (x < t || (x - t) % kStep || i >= kRows) continue;
          tile.sums[i][j] = multiply_add(pixel, factors[t], tile.sums[i][j]);
        }
      }
    }
  }
}

// These are the `sliding` and the `step` of its windows, or 0 for any windows.
template <int kSliding, int kStep = 0>
struct Depthwise {
  template <int kRows, int kVectors, bool kRagged>
  [[gnu::noinline]] static void run(const Strip& strip, const WindowRow& windows,
                                    const float* weights, const Finish& finish) {
    if constexpr (kSliding > 0 &&
                  (kRagged || (kSliding > 3 && kVectors < kPanelVectors) || kRows < 3)) {
      Depthwise<0>::run<kRows, kVectors, kRagged>(strip, windows, weights, finish);
    } else if constexpr (kRagged && kRows != 1 && kRows != 3) {
      run_in_threes<Depthwise, kVectors, kRagged>(strip, kRows, windows, weights, finish);
    } else {
      using Sums = Tile<kRows, kVectors, kRagged>;
      const int64 stride = windows.result.stride;
      fill_strip<Sums>(
          windows.result, strip, 0, TT_LAMBDA(Sums & tile, int64 corner, int64 column) {
            if constexpr (kSliding > 0) {
              add_sliding_windows<kSliding, kStep>(tile, windows, strip.row, column, weights);
            } else {
              for_each_tap(
                  tile, windows, strip.row, column, TT_LAMBDA(V & sum, V pixel, int64 tap, int j) {
                    sum = multiply_add(pixel, tile.read(weights + tap * stride + column, j), sum);
                  });
            }
            tile.finish(finish, corner, stride, column);
          });
    }
  }
};

struct Largest {
  template <int kRows, int kVectors, bool kRagged>
  static void run(const Strip& strip, const WindowRow& windows) {
    using Bests = Tile<kRows, kVectors, kRagged>;
    fill_strip<Bests>(
        windows.result, strip, -__builtin_inff(), TT_LAMBDA(Bests & tile, int64, int64 column) {
          for_each_tap(
              tile, windows, strip.row, column, TT_LAMBDA(V & best, V pixel, int64, int) {
                best = pixel > best ? pixel : best;
                best = pixel != pixel ? pixel : best;
              });
        });
  }
};

// Adding to -0 changes no value, not even -0.
constexpr float kNothing = -0.0f;

struct Total {
  template <int kRows, int kVectors, bool kRagged>
  static void run(const Strip& strip, const WindowRow& windows, const Finish& finish) {
    using Sums = Tile<kRows, kVectors, kRagged>;
    fill_strip<Sums>(
        windows.result, strip, kNothing, TT_LAMBDA(Sums & tile, int64 corner, int64 column) {
          for_each_tap(
              tile, windows, strip.row, column,
              TT_LAMBDA(V & sum, V pixel, int64, int) { sum += pixel; });
          tile.finish(finish, corner, windows.result.stride, column);
        });
  }
};

struct FinishInPlace {
  template <int kRows, int kVectors, bool kRagged>
  static void run(const Strip& strip, const ResultBlock& block, const Finish& finish) {
    using Sums = Tile<kRows, kVectors, kRagged>;
    fill_strip<Sums>(
        block, strip, kNothing, TT_LAMBDA(Sums & tile, int64 corner, int64 column) {
          tile.add(block.data + corner, block.stride);
          tile.finish(finish, corner, block.stride, column);
        });
  }
};

void depthwise(const WindowRow& row, const float* weights, const Finish& finish) {
  const auto run = [&]<class Body>(Body) {
    for_each_strip<Body>(row.result, row, weights, finish);
  };
  if (row.sliding == 3 && row.step == 1) return run(Depthwise<3, 1>());
  if (row.sliding == 3 && row.step == 2) return run(Depthwise<3, 2>());
  if (row.sliding == 5 && row.step == 1) return run(Depthwise<5, 1>());
  if (row.sliding == 7 && row.step == 1) return run(Depthwise<7, 1>());
  run(Depthwise<0>());
}

void largest(const WindowRow& row) {
  for_each_strip<InThrees<Largest, WindowRow>>(row.result, row);
}

void total(const WindowRow& row, const Finish& finish) {
  for_each_strip<InThrees<Total, WindowRow, Finish>>(row.result, row, finish);
}

void finish_in_place(const ResultBlock& block, const Finish& finish) {
  for_each_strip<InThrees<FinishInPlace, ResultBlock, Finish>>(block, block, finish);
}

#undef TT_LAMBDA

}  // namespace

const PackedMicrokernels& packed_microkernels() {
  static constexpr PackedMicrokernels routines{kLanesOfV, kWidth, multiply,       depthwise,
                                               largest,   total,  finish_in_place};
  return routines;
}

}  // namespace tt::cpu::TT_ISA
