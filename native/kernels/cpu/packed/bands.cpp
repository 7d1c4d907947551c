#include "kernels/cpu/packed/bands.h"

#include <numeric>

#include "core/allocator.h"
#include "core/size.h"
#include "core/threads.h"
#include "kernels/cpu/gemm/microkernel.h"

namespace tt::cpu {
namespace {

constexpr std::size_t kMostLayers = 4;

struct Lines {
  int64 begin = 0, end = 0;

  int64 count() const { return end - begin; }
};

int64 line_size(const ImageWindows& windows) { return windows.x.outputs * windows.output_channels; }

int64 weight_count(const ImageWindows& windows) {
  return windows.input_channels / windows.groups * windows.output_channels * windows.taps();
}

// The lines of an image that these lines of its result read.
Lines lines_read(const WindowAxis& y, Lines lines) {
  return {std::clamp<int64>(lines.begin * y.stride - y.padding, 0, y.inputs),
          std::clamp<int64>(y.span_of(lines.end) - y.padding, 0, y.inputs)};
}

// The share of the first layer's lines that slices compute again, since their windows overlap.
double overlap_of(std::span<const ImageWindows> layers, int64 slices) {
  int64 shared = 0;
  for (std::size_t k = layers.size() - 1; k > 0; --k) {
    shared = most(layers[k].y.span_of(shared), 0);
  }
  return double(shared) * double(slices - 1) / double(layers[0].y.outputs);
}

// Each image is cut into this many slices, so that the threads get equal shares.
int64 slices_per_image(std::span<const ImageWindows> layers) {
  const int64 threads = thread_count(), images = layers[0].images;
  if (threads == 1 || images >= 4 * threads) return 1;
  const int64 slices = threads / std::gcd(threads, images);
  // More of them let other threads take over from a delayed one.
  const bool is_tall = layers.back().y.outputs >= 16 * slices;
  return is_tall && overlap_of(layers, 2 * slices) <= 0.06 ? 2 * slices : slices;
}

// Where each layer's result starts in a thread's memory. The last entry is the size of that.
Ints places_for(std::span<const ImageWindows> layers, int64 height) {
  Ints places(layers.size(), 0);
  for (int k = layers.size() - 1; k > 0; --k) {
    height = least(layers[k].y.span_of(height), layers[k].y.inputs);
    places[k] = blocks_in(height * line_size(layers[k - 1]), 16) * 16;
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

bool suit_bands(std::span<const ImageWindows> layers) {
  const ImageWindows &last = layers.back(), &before = layers[layers.size() - 2];
  // A layer that widens the image starts new bands, so that only a narrow image is ever whole.
  if (layers.size() > kMostLayers || last.output_channels > 2 * last.input_channels ||
      before.y.outputs * before.x.outputs < 128) {
    return false;
  }
  // Every band reads all the weights.
  int64 weights = 0;
  for (const ImageWindows& layer : layers) weights += weight_count(layer);
  const int64 cached = active_microkernels<float>().cache_items, slices = slices_per_image(layers);
  return weights <= cached / 2 && places_for(layers, 1).back() <= 2 * cached &&
         slices <= last.y.outputs && overlap_of(layers, slices) <= 0.15;
}

void run_in_bands(std::span<const ImageWindows> layers, std::span<const ComputeLines> computes,
                  const float* input, float* result) {
  const int last = layers.size() - 1;
  const ImageWindows& windows = layers[last];
  const int64 slices = slices_per_image(layers), tallest = blocks_in(windows.y.outputs, slices);
  const int64 room = active_microkernels<float>().cache_items / 2;
  int64 height = 1;
  while (height < tallest && places_for(layers, height + 1).back() <= room) ++height;
  height = even_block(tallest, height);
  const Ints places = places_for(layers, height);

  parallel_for(windows.images * slices, 1, [&](int64 begin, int64 end) {
    const Scratch<float> memory(places.back());
    for (int64 task = begin; task < end; ++task) {
      const int64 image = task / slices, slice = task % slices;
      const int64 start = windows.y.outputs * slice / slices;
      const int64 bottom = windows.y.outputs * (slice + 1) / slices;
      Lines fresh[kMostLayers];
      LineRing rings[kMostLayers];
      int64 done[kMostLayers] = {};
      for (int64 top = start; top < bottom; top += height) {
        fresh[last] = {top, least(top + height, bottom)};
        for (int k = last - 1; k >= 0; --k) {
          fresh[k] = {};
          if (fresh[k + 1].count() <= 0) continue;
          const Lines needed = lines_read(layers[k + 1].y, fresh[k + 1]);
          // With no line to keep, the ring starts again.
          if (needed.begin >= done[k]) {
            rings[k] = {image * layers[k].y.outputs + needed.begin,
                        (places[k + 1] - places[k]) / line_size(layers[k])};
          }
          fresh[k] = {most(needed.begin, done[k]), needed.end};
          done[k] = needed.end;
        }
        const float* from = input;
        for (int k = 0; k <= last; ++k) {
          const LineRing ring = rings[k];
          const int64 size = line_size(layers[k]), above = image * layers[k].y.outputs;
          float* const to = k == last ? result : moved_back(&memory[places[k]], ring.first * size);
          for (int64 line = above + fresh[k].begin, count; line < above + fresh[k].end;
               line += count) {
            const int64 place = ring.place_of(line);
            count = least(above + fresh[k].end - line, ring.capacity - (place - ring.first));
            computes[k](from, k ? rings[k - 1] : LineRing(), moved_back(to, (line - place) * size),
                        line, line + count);
          }
          from = to;
        }
      }
    }
  });
}

}  // namespace tt::cpu
