#include "kernels/cpu/packed/bands.h"

#include <cstring>

#include "core/allocator.h"
#include "core/size.h"
#include "core/threads.h"
#include "kernels/cpu/gemm/microkernel.h"

namespace tt::cpu {
namespace {

struct Lines {
  int64 begin = 0, end = 0;

  int64 count() const { return end - begin; }
};

int64 line_size(const ImageWindows& windows) { return windows.x.outputs * windows.output_channels; }

int64 weight_count(const ImageWindows& windows) {
  return windows.input_channels / windows.groups * windows.output_channels * windows.taps();
}

// How many lines of the input so many of the output can need.
int64 lines_behind(const WindowAxis& y, int64 lines) {
  return least((lines - 1) * y.stride + (y.kernel - 1) * y.dilation + 1, y.inputs);
}

// The lines of an image that these lines of its result read.
Lines lines_read(const WindowAxis& y, Lines lines) {
  const int64 last = (lines.end - 1) * y.stride + (y.kernel - 1) * y.dilation - y.padding;
  return {std::clamp<int64>(lines.begin * y.stride - y.padding, 0, y.inputs),
          std::clamp<int64>(last + 1, 0, y.inputs)};
}

// Each image is cut into this many slices, which threads take. A slice computes again the lines
// that it shares with the one before.
int64 slices_per_image(const ImageWindows& windows) {
  constexpr int64 kTallSlice = 28;
  const int64 threads = thread_count(), enough = blocks_in(threads, windows.images);
  if (threads == 1) return 1;
  // More slices let other threads take over from a delayed one.
  return least(windows.y.outputs >= 2 * enough * kTallSlice ? 2 * enough : enough,
               windows.y.outputs);
}

// Where each layer's result starts in a thread's memory. The last entry is the size of that.
Ints places_for(std::span<const BandedLayer> layers, int64 height) {
  Ints places(layers.size(), 0);
  for (int k = layers.size() - 1; k > 0; --k) {
    height = lines_behind(layers[k].windows.y, height);
    places[k] = blocks_in(height * line_size(layers[k - 1].windows), 16) * 16;
  }
  for (int k = 1; k < places.size(); ++k) places[k] += places[k - 1];
  return places;
}

// `pointer - count`, which may lie outside the memory.
float* moved_back(float* pointer, int64 count) {
  return reinterpret_cast<float*>(reinterpret_cast<std::uintptr_t>(pointer) -
                                  count * sizeof(float));
}

}  // namespace

bool extends_bands(std::span<const ImageWindows> layers, const ImageWindows& next) {
  const int64 cached = active_microkernels<float>().cache_items;
  const ImageWindows& last = layers.back();
  // Every band reads all the weights.
  int64 weights = weight_count(next);
  for (const ImageWindows& layer : layers) weights += weight_count(layer);
  if (weights > cached / 2 || last.y.outputs * last.x.outputs < 128) return false;
  const int64 slices = slices_per_image(next);
  int64 of_slice = blocks_in(next.y.outputs, slices), of_band = 1, held = 0;
  const WindowAxis* y = &next.y;
  for (auto layer = layers.rbegin(); layer != layers.rend(); y = &layer++->y) {
    of_slice = lines_behind(*y, of_slice);
    of_band = lines_behind(*y, of_band);
    held += of_band * line_size(*layer);
  }
  // A band must fit in the cache, unless even the first would not. Slices must not overlap by much.
  return (held <= cached || layers.size() == 1) && 3 * of_slice * slices <= 4 * layers[0].y.outputs;
}

void run_in_bands(std::span<const BandedLayer> layers, const float* input, float* result) {
  const int last = layers.size() - 1;
  const ImageWindows& windows = layers[last].windows;
  const int64 slices = slices_per_image(windows), tallest = blocks_in(windows.y.outputs, slices);
  const int64 room = active_microkernels<float>().cache_items / 2;
  int64 height = 1;
  while (height < tallest && places_for(layers, height + 1).back() <= room) ++height;
  height = even_block(tallest, height);
  const Ints places = places_for(layers, height);

  parallel_for(windows.images * slices, 1, [&](int64 begin, int64 end) {
    const Scratch<float> memory(places.back());
    for (int64 task = begin; task < end; ++task) {
      const int64 image = task / slices, slice = task % slices;
      const int64 bottom = windows.y.outputs * (slice + 1) / slices;
      SmallVector<Lines, 8> held(layers.size(), Lines()), fresh = held;
      for (int64 top = windows.y.outputs * slice / slices; top < bottom; top += height) {
        fresh[last] = {top, least(top + height, bottom)};
        for (int k = last - 1; k >= 0; --k) {
          fresh[k] = {};
          if (fresh[k + 1].count() <= 0) continue;
          const Lines needed = lines_read(layers[k + 1].windows.y, fresh[k + 1]);
          fresh[k] = {most(needed.begin, held[k].end), needed.end};
          const int64 size = line_size(layers[k].windows), kept = held[k].end - needed.begin;
          if (kept > 0) {
            float* const start = memory.data() + places[k];
            std::memmove(start, start + (needed.begin - held[k].begin) * size,
                         kept * size * sizeof(float));
          }
          held[k] = needed;
        }
        const float* from = input;
        for (int k = 0; k <= last; ++k) {
          const int64 first = image * layers[k].windows.y.outputs;
          float* const to =
              k == last ? result
                        : moved_back(memory.data() + places[k],
                                     (first + held[k].begin) * line_size(layers[k].windows));
          if (fresh[k].count() > 0) {
            layers[k].compute(from, to, first + fresh[k].begin, first + fresh[k].end);
          }
          from = to;
        }
      }
    }
  });
}

}  // namespace tt::cpu
