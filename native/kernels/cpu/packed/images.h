// What the kernels for channels-last float32 images share. A signal is an image of one row.
#pragma once

#include <algorithm>
#include <cstdint>

#include "core/numbers.h"

namespace tt::cpu {

// A sliding window along one dim.
struct WindowAxis {
  int64 inputs = 1, outputs = 1;
  int64 kernel = 1, stride = 1, padding = 0, dilation = 1;  // `padding` is that before the image

  // How many positions so many neighbouring windows cover.
  int64 span_of(int64 count) const { return (count - 1) * stride + (kernel - 1) * dilation + 1; }
  // How many they all cover, from the start of the padding.
  int64 span() const { return span_of(outputs); }
  // Whether sums of products of these numbers are far from overflowing.
  bool is_small() const { return padding >= 0 && std::max({stride, dilation, padding}) <= 4096; }
  bool reads_padding() const { return padding > 0 || span() - padding > inputs; }
};

// Which lines of some images are in memory. They are counted through all the images. From `first`
// on, each takes the place of the one `capacity` before it.
struct LineRing {
  int64 first = 0, capacity = INT64_MAX;

  // The line whose usual address this one has.
  int64 place_of(int64 line) const { return first + (line - first) % capacity; }
};

struct ImageWindows {
  int64 images, input_channels, output_channels, groups;
  WindowAxis y, x;

  int64 taps() const { return y.kernel * x.kernel; }
  // Whether the image with its padding is not much larger than without.
  bool is_modest() const {
    return y.is_small() && x.is_small() &&
           double(y.span()) * double(x.span()) <= 16 * (double(y.inputs) * double(x.inputs) + 64);
  }
};

}  // namespace tt::cpu
